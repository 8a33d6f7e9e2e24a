// Checks of all that the store holds besides receipts and details, so that no edit there can hide a call from a view.

import { isFormat1, type Positions } from "../../hosts/recorded.ts";
import { Flaw } from "../../receipt/flaw.ts";
import type { Receipt } from "../../receipt/types.ts";
import { Database } from "../database.ts";
import { upkeep } from "../entries.ts";
import { FACT_NAMES, factsOf } from "../facts.ts";
import { fileKeysFlaw } from "../file-keys.ts";
import { FORMAT_1_SCHEMA } from "../migrate.ts";
import { formatOf, SCHEMA } from "../schema.ts";

export async function checkSchema(database: Database): Promise<void> {
  const rows = await database.all<{ sql: string }>(
    "SELECT sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_stat[14]'",
  );
  const isSame = (schema: readonly string[]): boolean =>
    rows.length === schema.length && rows.every(({ sql }) => schema.includes(sql));
  if (!isSame(SCHEMA) && !(upkeep.has(database) && isSame(FORMAT_1_SCHEMA))) {
    throw new Flaw("index", "A table, index, view or trigger of the store was added, changed or dropped.");
  }
}

/** That each index agrees with its table. On a connection of its own, to run beside the reading. */
export async function integrityFlaw(path: string): Promise<Flaw | undefined> {
  const database = await Database.open(path, "read");
  try {
    const finding = (await database.first<{ integrity_check: string }>("PRAGMA integrity_check(1)"))?.integrity_check;
    if (finding !== "ok") return new Flaw("index", `SQLite finds the store damaged: ${finding}.`);
    return (await formatOf(database, path)) > 1 ? await fileKeysFlaw(database) : undefined;
  } finally {
    await database.close();
  }
}

/** The root of each block, by its last sequence. */
export async function storedBlocks(database: Database): Promise<Map<number, string>> {
  const rows = await database.all<{ sequence: number; root: string }>("SELECT sequence, root FROM blocks");
  return new Map(rows.map(({ sequence, root }) => [sequence, root]));
}

/** A receipt's row of `facts`, as JSON text, for `pagesOf`. */
export const STORED_FACTS = `(SELECT json_array(${FACT_NAMES.join()}) FROM facts f WHERE f.sequence = r.sequence)`;

const [CALL, TURN] = [FACT_NAMES.indexOf("call"), FACT_NAMES.indexOf("turn")];

function agree(receipt: Receipt, stored: string, positions: Positions | undefined): boolean {
  try {
    const values = JSON.parse(stored);
    const taken = isFormat1(receipt) ? { call: values[CALL], turn: values[TURN] } : undefined;
    return factsOf(receipt, positions?.of(receipt) ?? taken).every((value, index) => value === values[index]);
  } catch {
    return false;
  }
}

/** `positions` is for a reader of the whole chain. Without it, the call and turn of a format 1 receipt go unchecked. */
export function factsFlaw(
  receipt: Receipt,
  stored: string | null | undefined,
  sequence: number,
  positions?: Positions,
): Flaw | undefined {
  if (agree(receipt, stored ?? "", positions)) return undefined;
  return new Flaw("index", "its row in `facts`, which views filter by, is missing or differs from it", sequence);
}
