import { createReadStream } from "node:fs";
import { InputError, unreadable } from "../../common/errors.ts";
import { type EvidenceOptions, verifyEvidence } from "../../receipt/evidence.ts";
import type { Verification } from "../../receipt/verifier.ts";
import { SignaturePool } from "../../store/audit/signature-pool.ts";

async function* chunksOf(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* path === "-" ? process.stdin : createReadStream(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** Verifies a bundle, or any producer's receipts. `-` is stdin. Throws an `InputError` where no verdict can be given. */
export async function verifyFile(path: string, options?: EvidenceOptions): Promise<Verification> {
  const result = await verifyEvidence(chunksOf(path), new SignaturePool(), options);
  const { flaw } = result;
  if (flaw?.code === "signer")
    throw new InputError(`${path} does not spell out its key. Give the signer's with --key.`);
  if (flaw?.code === "unreadable") throw new InputError(`${path}: ${flaw.message}`);
  return result;
}
