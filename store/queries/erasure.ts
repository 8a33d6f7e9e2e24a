import { digestOf } from "../../receipt/digest.ts";
import { commitmentIn } from "../../receipt/tally.ts";
import type { Range } from "../../receipt/types.ts";
import type { Database } from "../database.ts";
import { KEPT_DETAILS, type StoredRow } from "../entries.ts";

/** Few, since the daemon hashes them on the thread that answers emitters. */
const ROWS_PER_READ = 64;

/** The receipts in these ranges whose details are there, and are not those that they commit to. */
export async function sequencesWithEditedDetails(database: Database, ranges: Range[]): Promise<number[]> {
  const sql = `SELECT sequence, ifnull(r.body, '') AS body, ${KEPT_DETAILS} AS details
    FROM details d LEFT JOIN receipts r USING (sequence) WHERE sequence IN (SELECT value FROM json_each(?)) ORDER BY 1`;
  const sequences = ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at));
  const edited: number[] = [];
  while (sequences.length > 0) {
    const rows = await database.all<StoredRow>(sql, [JSON.stringify(sequences.splice(0, ROWS_PER_READ))]);
    for (const { sequence, body, details } of rows) {
      if (details !== null && digestOf(details) !== commitmentIn(body)) edited.push(sequence);
    }
  }
  return edited;
}
