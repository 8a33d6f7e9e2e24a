// Checks of all that the store holds besides receipts and details, so that no edit there can hide a call from a view.
import { Flaw } from "../../receipt/flaw.ts";
import type { Receipt } from "../../receipt/types.ts";
import { Database, type SqlValue } from "../database.ts";
import { FACT_NAMES, factsOf, opensCall } from "../facts.ts";
import { SCHEMA } from "../schema.ts";

export async function checkSchema(database: Database): Promise<void> {
  const rows = await database.all<{ sql: string }>(
    "SELECT sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_stat[14]'",
  );
  if (rows.length !== SCHEMA.length || !rows.every(({ sql }) => SCHEMA.includes(sql))) {
    throw new Flaw("index", "A table, index, view or trigger of the store was added, changed or dropped.");
  }
}

/** SQLite's own check that each index agrees with its table. On a connection of its own, to run beside the reading. */
export async function integrityFlaw(path: string): Promise<Flaw | undefined> {
  const database = await Database.open(path, "read");
  try {
    const finding = (await database.first<{ integrity_check: string }>("PRAGMA integrity_check(1)"))?.integrity_check;
    return finding === "ok" ? undefined : new Flaw("index", `SQLite finds the store damaged: ${finding}.`);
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
export const STORED_FACTS = `(SELECT json_array(${FACT_NAMES.join()}) FROM facts f
  WHERE f.sequence = r.sequence AND f.opens = ${opensCall("f")})`;

function agree(receipt: Receipt, stored: string): boolean {
  try {
    const values: SqlValue[] = JSON.parse(stored);
    return factsOf(receipt).every((value, index) => value === values[index]);
  } catch {
    return false;
  }
}

export function factsFlaw(receipt: Receipt, stored: string | null | undefined, sequence: number): Flaw | undefined {
  if (agree(receipt, stored ?? "")) return undefined;
  return new Flaw("index", "its row in `facts`, which views filter by, is missing or differs from it", sequence);
}
