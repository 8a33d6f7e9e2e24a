import { digestOf } from "../../receipt/digest.ts";
import { commitmentIn, type Layer } from "../../receipt/layers.ts";
import type { Range } from "../../receipt/types.ts";
import type { Database } from "../database.ts";
import type { StoredRow } from "../entries.ts";

/** Few, since the daemon hashes them on the thread that answers emitters. */
const ROWS_PER_READ = 64;

/** The receipts in these ranges that have one of these layers, and not the one that they commit to. */
export async function editedAmong(database: Database, ranges: Range[], layers: readonly Layer[]): Promise<number[]> {
  const kept = layers.map((layer) => `(SELECT body FROM ${layer} WHERE sequence = value AND body >= '!') AS ${layer}`);
  const sql = `SELECT value AS sequence, ifnull((SELECT body FROM receipts WHERE sequence = value), '') AS body, ${kept.join()}
    FROM json_each(?)`;
  const sequences = ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at));
  const edited: number[] = [];
  while (sequences.length > 0) {
    const rows = await database.all<StoredRow>(sql, [JSON.stringify(sequences.splice(0, ROWS_PER_READ))]);
    for (const row of rows) {
      const isEdited = (layer: Layer): boolean =>
        typeof row[layer] === "string" && digestOf(row[layer]) !== commitmentIn(row.body, layer);
      if (layers.some(isEdited)) edited.push(row.sequence);
    }
  }
  return edited;
}
