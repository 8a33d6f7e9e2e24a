import { existsSync } from "node:fs";
import { InputError } from "../../common/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import type { EvidenceOptions } from "../../receipt/evidence.ts";
import { didOf } from "../../receipt/public-key.ts";
import type { Verification } from "../../receipt/verifier.ts";
import { addEntries, finishScratchStore, openScratchStore } from "../../store/views/scratch-store.ts";
import { readKey } from "../keys/index.ts";
import { verifyFile } from "../verify/index.ts";
import { Clone } from "./clone.ts";
import { type Requirements, unmetRequirements } from "./gate.ts";
import { readRange } from "./range.ts";
import { type Review, reviewRange } from "./review.ts";

export interface ReviewRequest {
  file: string;
  /** Any folder of the clone. */
  folder: string;
  range: string;
  required: Requirements;
  /** Of the reviewer's own home, whose key needs no pinning. */
  paths: Paths;
}

export interface CommitVerification extends Verification {
  /** Absent where the file does not verify, since nothing in it can then be trusted. */
  review?: Review & { required: Requirements; unmet: string[]; own_key?: true };
}

export async function verifyCommits(request: ReviewRequest, options: EvidenceOptions): Promise<CommitVerification> {
  const { file, required, paths } = request;
  const clone = await Clone.at(request.folder);
  const range = await readRange(clone, request.range);
  const database = await openScratchStore();
  try {
    const result = await verifyFile(file, { ...options, onEntries: (entries) => addEntries(database, entries) });
    if (!result.valid) return result;
    if (result.part && "sequence" in result.part)
      throw new InputError(`${file} is one receipt. --commits needs a bundle, an export or a job's file.`);
    if (!(await finishScratchStore(database)))
      throw new InputError(`${file} verifies, but another program wrote its receipts, and they tell of no commits.`);

    const review = await reviewRange(database, clone, range, result.job !== undefined);
    const { id, confirmed = false } = result.signer ?? {};
    const isOwn = !confirmed && existsSync(paths.publicKey) && didOf(readKey(paths.publicKey)) === id;
    const unmet = unmetRequirements(review, required);
    return {
      ...result,
      valid: unmet.length === 0,
      review: { ...review, required, unmet, own_key: isOwn || undefined },
    };
  } finally {
    await database.close();
  }
}
