import { createReadStream } from "node:fs";
import { InputError } from "../daemon/errors.ts";
import { SignaturePool } from "../daemon/store/audit/signature-pool.ts";
import { codeOf } from "../emitter-sdk/errors.ts";
import { addLine, linesOf } from "../receipt/json-lines.ts";
import { type Verification, Verifier, type VerifierOptions } from "../receipt/verifier.ts";
import { unreadable } from "./options.ts";

export type FileOptions = Pick<VerifierOptions, "key" | "anchors"> & { onProgress: (done: number) => void };

/** Verifies a JSON Lines file of any producer's, in flat memory. `-` is stdin. */
export async function verifyFile(path: string, { key, anchors, onProgress }: FileOptions): Promise<Verification> {
  const pool = new SignaturePool();
  const verifier = new Verifier({ key, anchors, full: true, onClaim: pool.add });
  const flaw = await pool
    .firstFlawOf(async () => {
      for await (const lines of linesOf(path === "-" ? process.stdin : createReadStream(path))) {
        for (const line of lines) addLine(verifier, line);
        await pool.keepUp();
        onProgress(verifier.size);
      }
      verifier.finish();
    })
    .catch((error: unknown) => {
      throw codeOf(error) === undefined ? error : unreadable(path, error);
    });
  if (flaw?.code === "signer")
    throw new InputError(`${path} does not spell out its key. Give the signer's with --key.`);
  if (flaw?.code === "unreadable") throw new InputError(`${path} is not JSON Lines, with one receipt on each line.`);
  return verifier.result(flaw);
}
