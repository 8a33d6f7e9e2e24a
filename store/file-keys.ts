// The narrow table by which blame finds the looks that concern a file. It repeats a part of their details, is erased
// with them, and only says which details to read.
import { Flaw } from "../receipt/flaw.ts";
import { checkLayers } from "../receipt/layers.ts";
import type { Details, Receipt, WorkspaceDetails } from "../receipt/types.ts";
import type { Database } from "./database.ts";
import { KEPT_DETAILS } from "./entries.ts";
import { IS_LOOK } from "./facts.ts";

export const FILE_KEYS_TABLE = "CREATE TABLE file_keys (sequence INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT";

/** SQL for the row that these details call for, or NULL. */
export function fileKeysIn(details: string): string {
  return `(SELECT group_concat((value ->> 'path') || ifnull(value ->> 'samples', ''), '') FROM json_each(${details}, '$.marks.lines'))`;
}

/** The looks that have any, oldest first, and beside each its fingerprints of paths and sampled lines. */
export interface FileKeys {
  sequences: number[];
  keys: string[];
}

export async function allFileKeys(database: Database): Promise<FileKeys> {
  const sql =
    "SELECT json_group_array(sequence) AS sequences, group_concat(body, ' ') AS keys FROM file_keys WHERE body >= '!'";
  const row = await database.first<{ sequences: string; keys: string | null }>(sql);
  return { sequences: JSON.parse(row?.sequences ?? "[]"), keys: row?.keys?.split(" ") ?? [] };
}

export async function fileKeysFlaw(database: Database): Promise<Flaw | undefined> {
  const sql = `SELECT min(sequence) AS sequence
    FROM (SELECT sequence FROM file_keys UNION SELECT sequence FROM facts WHERE ${IS_LOOK})
    LEFT JOIN file_keys k USING (sequence) LEFT JOIN details d USING (sequence)
    WHERE iif(k.body >= '!', k.body, NULL) IS NOT iif(json_valid(d.body), ${fileKeysIn(KEPT_DETAILS)}, NULL)`;
  const { sequence } = (await database.first<{ sequence: number | null }>(sql)) ?? {};
  const problem = "its row in `file_keys`, by which blame finds it, is missing or differs from its details";
  return sequence ? new Flaw("index", problem, sequence) : undefined;
}

export interface LookDetails {
  sequence: number;
  details: Details;
  found?: WorkspaceDetails;
  calls: number[];
}

/** Of those that still have their details. Throws a `Flaw` if some were edited. */
export async function detailsOfLooks(database: Database, sequences: number[]): Promise<LookDetails[]> {
  const sql = `SELECT sequence, d.body AS details, r.body FROM json_each(?) CROSS JOIN details d ON d.sequence = value
    CROSS JOIN receipts r USING (sequence) WHERE d.body >= '!'`;
  const rows = await database.all<{ sequence: number; details: string; body: string }>(sql, [
    JSON.stringify(sequences),
  ]);
  return rows.map(({ sequence, details, body }) => {
    checkLayers(body, { details }, sequence);
    const { issuer }: Receipt = JSON.parse(body);
    const kept: Details = JSON.parse(details);
    return { sequence, details: kept, found: kept.workspace, calls: issuer.runtime.workspace?.calls ?? [] };
  });
}
