import { createReadStream } from "node:fs";
import { InputError, unreadable } from "../../common/errors.ts";
import { codeOf } from "../../emitter-sdk/errors.ts";
import { EvidenceVerifier } from "../../receipt/evidence.ts";
import type { Verification, VerifierOptions } from "../../receipt/verifier.ts";
import { SignaturePool } from "../../store/audit/signature-pool.ts";

export type FileOptions = Pick<VerifierOptions, "key" | "anchors"> & { onProgress?: (done: number) => void };

/** Verifies a bundle, or any producer's receipts. JSON Lines take flat memory. `-` is stdin. */
export async function verifyFile(path: string, { key, anchors, onProgress }: FileOptions): Promise<Verification> {
  const pool = new SignaturePool();
  const verifier = new EvidenceVerifier({
    key,
    anchors,
    onClaim: pool.add,
    async onProgress(done) {
      await pool.keepUp();
      onProgress?.(done);
    },
  });
  const flaw = await pool
    .firstFlawOf(() => verifier.run(path === "-" ? process.stdin : createReadStream(path)))
    .catch((error: unknown) => {
      throw codeOf(error) === undefined ? error : unreadable(path, error);
    });
  if (flaw?.code === "signer")
    throw new InputError(`${path} does not spell out its key. Give the signer's with --key.`);
  if (flaw?.code === "unreadable") throw new InputError(`${path}: ${flaw.message}`);
  return verifier.result(flaw);
}
