// A bundle or an export, verified and then read as a store.
import { InputError } from "../../common/errors.ts";
import { counted, Progress } from "../../common/terminal.ts";
import type { Verification } from "../../receipt/verifier.ts";
import type { Database } from "../../store/database.ts";
import { addEntries, finishScratchStore, openScratchStore } from "../../store/views/scratch-store.ts";
import { verifyFile } from "../verify/index.ts";

export interface Evidence {
  file: string;
  verification: Verification;
  /** Closing it leaves no copy of the evidence. */
  database: Database;
}

/** Throws unless the whole file verifies: an `InputError` where it is no evidence of ours. `key` pins the signer. */
export async function openEvidence(file: string, key?: Uint8Array): Promise<Evidence> {
  const [database, progress] = [await openScratchStore(), new Progress()];
  try {
    const verification = await verifyFile(file, {
      key,
      onEntries: (entries) => addEntries(database, entries),
      onProgress: (done) => progress.show(`Verifying: ${counted(done, "receipt")}`),
    });
    if (verification.flaw)
      throw new Error(`${file} does not verify, so nothing of it is shown. ${verification.flaw.message}`);
    if (!(await finishScratchStore(database)))
      throw new InputError(
        `${file} verifies, but another program wrote its receipts. Only tool-receipts' can be shown.`,
      );
    return { file, verification, database };
  } catch (error) {
    await database.close();
    throw error;
  } finally {
    progress.clear();
  }
}
