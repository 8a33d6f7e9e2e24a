// How much of the chain a report checks: as much as takes about two seconds, unless it is asked for all.
import { counted, Progress } from "../../common/terminal.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import type { Database } from "../../store/database.ts";
import { count } from "../../store/views/figures.ts";
import type { Filter } from "../../store/views/filter.ts";
import type { Evidence } from "../evidence/index.ts";
import { type ChainCheck, checkInFull, checkScope } from "../verify/index.ts";
import { REPORT_LIMITS } from "./limits.ts";

export interface ReportCheck extends ChainCheck {
  /** Whether every receipt that the figures count was among those read. If not, those that the report quotes were. */
  covers_figures: boolean;
  /** Of a file of evidence: who signed it, and whether that is the pinned key. */
  signer?: Evidence["verification"]["signer"];
}

export function checkOfFile({ verification: { receipts, notes, notChecked, signer } }: Evidence): ReportCheck {
  const extent = { receipts, checked: receipts, full: true, covers_figures: true };
  return { valid: true, ...extent, signer, notes, not_checked: notChecked };
}

/** `filter.before` is the chain's end. `quoted` gives the receipts that the report names, once they are known. */
export async function checkOfStore(
  database: Database,
  paths: Paths,
  filter: Filter & { before: number },
  quoted: Promise<number[]>,
  inFull: boolean,
): Promise<ReportCheck> {
  const [size, progress] = [filter.before - 1, new Progress()];
  const onProgress = (done: number): void => progress.show(`Checking the chain: ${counted(done, "receipt")}`);
  const covering = (check: ChainCheck): ReportCheck => ({ ...check, covers_figures: true });
  try {
    if (inFull || size <= REPORT_LIMITS.fullyVerifiedReceipts) return covering(await checkInFull(paths, onProgress));
    if (size <= REPORT_LIMITS.whollyHashedReceipts) return covering(await checkScope(paths, {}, onProgress));
    if ((await count(database, filter, REPORT_LIMITS.checkedCalls)) < REPORT_LIMITS.checkedCalls)
      return covering(await checkScope(paths, filter, onProgress));
    return { ...(await checkScope(paths, { sequences: await quoted }, onProgress)), covers_figures: false };
  } finally {
    progress.clear();
  }
}
