import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { Flaw } from "../flaw.ts";
import { type Draft, issue } from "../issue.ts";
import { addLine } from "../json-lines.ts";
import { didOf, type Signer } from "../public-key.ts";
import { rotationBetween } from "../rotation.ts";
import { Verifier, type VerifierOptions } from "../verifier.ts";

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

export function verifyLines(lines: unknown[], options: Partial<VerifierOptions> = {}) {
  const verifier = new Verifier({ full: true, ...options });
  try {
    for (const line of lines) addLine(verifier, typeof line === "string" ? line : JSON.stringify(line));
    verifier.finish();
    return verifier.result();
  } catch (error) {
    if (error instanceof Flaw) return verifier.result(error);
    throw error;
  }
}
