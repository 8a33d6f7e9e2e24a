// A store for the receipts of a file of evidence, so that every view can read those as it reads a home's.
import { Positions } from "../../hosts/recorded.ts";
import type { EntryText } from "../../receipt/entry.ts";
import { LAYERS } from "../../receipt/layers.ts";
import { Database } from "../database.ts";
import { fillFacts } from "../migrate.ts";
import { EVIDENCE_TABLES, INDEXES, NEW_TABLES } from "../schema.ts";

/** A file can lack a call's first receipt. Its first one in the file then stands for it. */
export const ADOPT_CALLS = `UPDATE facts SET call = first, opens = sequence = first FROM (
  SELECT call AS lacking, min(sequence) AS first FROM facts WHERE call NOT IN (SELECT sequence FROM facts) GROUP BY call
) WHERE call = lacking`;

/** With no name, SQLite keeps it in memory and past that in a file that it unlinks at once. Even a kill leaves nothing. */
export async function openScratchStore(): Promise<Database> {
  const database = await Database.open("", "write");
  await database.exec(`PRAGMA journal_mode = OFF; ${[...EVIDENCE_TABLES, ...NEW_TABLES].join(";")}`);
  return database;
}

/** A layer that the file says was erased becomes a blank row, as in a home. One that it leaves out gets no row. */
export async function addEntries(database: Database, entries: EntryText[]): Promise<void> {
  const insert = (table: string, rows: [number, string][]): Promise<unknown> =>
    database.all(`INSERT INTO ${table} SELECT value ->> 0, value ->> 1 FROM json_each(?)`, [JSON.stringify(rows)]);
  await insert(
    "receipts",
    entries.map(({ sequence, body }) => [sequence, body]),
  );
  for (const layer of LAYERS) {
    await insert(
      layer,
      entries.filter((entry) => entry[layer] !== undefined).map((entry) => [entry.sequence, entry[layer] ?? " "]),
    );
  }
}

/** After the last entry. Returns whether all of them are receipts that views can read. */
export async function finishScratchStore(database: Database): Promise<boolean> {
  await fillFacts(database, new Positions());
  await database.exec(`${ADOPT_CALLS}; ${INDEXES.join(";")}; PRAGMA query_only = ON`);
  return (await database.first("SELECT 1 FROM facts WHERE channel ISNULL OR time ISNULL")) === undefined;
}

/** A finished scratch store can only be read, except by `write`. */
export async function whileWritable(database: Database, write: (database: Database) => Promise<void>): Promise<void> {
  await database.exec("PRAGMA query_only = OFF");
  await write(database).finally(() => database.exec("PRAGMA query_only = ON"));
}
