import { canonical } from "./canonical.ts";
import { Flaw } from "./flaw.ts";
import { isObject, type Json, type JsonObject } from "./json.ts";
import { fromMultibase } from "./multibase.ts";

/** Any producer's receipt, with the parts that verification reads. */
export interface ParsedReceipt {
  whole: JsonObject;
  issuer: JsonObject;
  issuerId: string;
  subject: JsonObject;
  action: JsonObject;
  chain: JsonObject;
  proof: JsonObject;
  /** The proof in canonical form. */
  proofText: string;
  signature: Uint8Array;
}

export function parseJson(text: string, sequence: number): Json {
  try {
    return JSON.parse(text);
  } catch {
    throw new Flaw("malformed", "it is not JSON", sequence);
  }
}

export function parseReceipt(whole: Json | undefined, sequence: number): ParsedReceipt {
  const part = (value: Json | undefined, name: string): JsonObject => {
    if (!isObject(value)) throw new Flaw("malformed", `${name} is missing or not an object`, sequence);
    return value;
  };
  const receipt = part(whole, "the receipt");
  const issuer = part(receipt.issuer, "issuer");
  const subject = part(receipt.credentialSubject, "credentialSubject");
  const proof = part(receipt.proof, "proof");
  if (typeof issuer.id !== "string") throw new Flaw("malformed", "issuer.id is missing", sequence);
  if (proof.type !== "Ed25519Signature2020" || proof.proofPurpose !== "assertionMethod") {
    throw new Flaw("proof", "its proof is not an Ed25519Signature2020 for assertionMethod", sequence);
  }
  const signature = fromMultibase(proof.proofValue, 64);
  if (!signature) throw new Flaw("proof", "its proofValue is not `u` and 64 bytes of base64url", sequence);
  return {
    whole: receipt,
    issuer,
    issuerId: issuer.id,
    subject,
    action: part(subject.action, "credentialSubject.action"),
    chain: part(subject.chain, "credentialSubject.chain"),
    proof,
    proofText: canonical(proof),
    signature,
  };
}

/** `signedText`, cut from a receipt's canonical `body`. If the body is spelt any other way, no signature matches. */
export function withoutProof(body: string, { proofText }: ParsedReceipt): string {
  const member = `,"proof":${proofText}`;
  const at = body.lastIndexOf(member);
  return at < 0 ? body : body.slice(0, at) + body.slice(at + member.length);
}
