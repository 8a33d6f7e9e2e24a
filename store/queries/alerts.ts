import type { Entry } from "../../receipt/types.ts";
import type { Database } from "../database.ts";
import { entriesIn } from "../entries.ts";

/** The receipts in a range that may call for an alert: gaps, changes of settings, verdicts of `deny`, and failures. */
export function alarmingBetween(database: Database, after: number, last: number): Promise<Entry[]> {
  const selection = `SELECT sequence FROM facts WHERE sequence > ? AND sequence <= ?
    AND (status = 'failure' OR decision = 'deny' OR role = 'settings-change')`;
  return entriesIn(database, selection, [after, last]);
}
