import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { type EvidenceOptions, type SignatureChecker, verifyEvidence } from "../evidence.ts";
import { Flaw } from "../flaw.ts";
import { type Draft, issue } from "../issue.ts";
import { parseJson } from "../parse.ts";
import { didOf, type Signer } from "../public-key.ts";
import { rotationBetween } from "../rotation.ts";
import { checkClaim, Verifier, type VerifierOptions } from "../verifier.ts";

export function newSigner(): Signer {
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  return {
    publicKey: Buffer.from(publicKey.export({ format: "jwk" }).x!, "base64url"),
    sign: (message) => sign(null, Buffer.from(message), privateKey),
  };
}

/** The bodies of a chain. A step is what one receipt says, or the signer that a rotation hands over to. */
export function chainOf(first: Signer, steps: (Partial<Draft> | Signer)[]) {
  let [signer, previousHash] = [first, null as string | null];
  return steps.map((step, index) => {
    const draft: Draft = {
      receiptId: randomUUID(),
      actionId: randomUUID(),
      risk: "high",
      actionType: "system.command.execute",
      status: "success",
      principal: "urn:test",
      runtime: { channel: "sdk", event: "call" },
      ...("sign" in step ? { keyRotation: rotationBetween(signer.publicKey, step.publicKey) } : step),
    };
    const time = new Date().toISOString();
    const place = { chainId: "chain", issuerId: didOf(first.publicKey), sequence: index + 1, previousHash, time };
    const { body, hash } = issue(draft, place, signer);
    [signer, previousHash] = ["sign" in step ? step : signer, hash];
    return body;
  });
}

const signaturesInPlace: SignatureChecker = {
  add: checkClaim,
  async keepUp() {},
  firstFlawOf: (verification) =>
    verification().then(
      () => undefined,
      (error) => (error instanceof Flaw ? error : Promise.reject(error)),
    ),
};

/** Verifies the content of a file, which comes in chunks of this size. */
export function verifyText(content: string, options: EvidenceOptions = {}, chunkBytes = 65536) {
  async function* chunks() {
    const bytes = Buffer.from(content);
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  return verifyEvidence(chunks(), signaturesInPlace, options);
}

export function verifyLines(lines: unknown[], options: Partial<VerifierOptions> = {}) {
  const verifier = new Verifier({ full: true, ...options });
  try {
    const texts = lines.map((line) => (typeof line === "string" ? line.trim() : JSON.stringify(line)));
    for (const text of texts.filter(Boolean)) verifier.addItem(parseJson(text, verifier.size + 1));
    verifier.finish();
    return verifier.result();
  } catch (error) {
    if (error instanceof Flaw) return verifier.result(error);
    throw error;
  }
}
