// From store format 1. Its receipts, details and tree stay byte for byte: only what views filter by is worked out anew.

import { SerialQueue } from "../common/serial-queue.ts";
import { Progress } from "../common/terminal.ts";
import { codeOf } from "../emitter-sdk/errors.ts";
import { Positions } from "../hosts/recorded.ts";
import type { Receipt } from "../receipt/types.ts";
import type { Database, SqlValue } from "./database.ts";
import { pagesOf, type StoredRow, upkeep } from "./entries.ts";
import { FACTS, factsOf } from "./facts.ts";
import { EVIDENCE_TABLES, INDEXES, NEW_TABLES, STORE_FORMAT } from "./schema.ts";
import { SEARCH_INDEX_TRIGGERS } from "./search-index.ts";

export type OnProgress = (done: number, total: number) => void;

/** As format 1 has them in `sqlite_schema`. */
export const FORMAT_1_SCHEMA: readonly string[] = [
  ...EVIDENCE_TABLES,
  "CREATE TABLE facts (sequence INTEGER PRIMARY KEY, time INTEGER, action_id TEXT, session TEXT, call TEXT, channel TEXT, event TEXT, tool TEXT, status TEXT, ending TEXT, egress TEXT, decision TEXT, rule TEXT, secrets INTEGER, opens INTEGER) STRICT",
  "CREATE INDEX facts_by_time ON facts (time, opens)",
  "CREATE INDEX facts_by_session ON facts (session)",
  "CREATE INDEX facts_by_call ON facts (session, call) WHERE call IS NOT NULL",
  "CREATE INDEX facts_by_event ON facts (event) WHERE call IS NULL AND tool IS NULL",
  "CREATE INDEX facts_with_secrets ON facts (time) WHERE secrets IS NOT NULL",
  "CREATE INDEX facts_notable ON facts (time, status, ending, egress, rule) WHERE status = 'failure' OR ending IS NOT NULL OR egress IS NOT NULL OR rule IS NOT NULL",
];

const INSERT = `INSERT INTO facts SELECT value ->> 0, ${Object.values(FACTS)
  .map(({ type }, at) => `CAST(value ->> ${at + 1} AS ${type})`)
  .join()} FROM json_each(?)`;

/** A receipt that can't be read gets a row of nothing, and is left for `verify` to name. */
function rowOf({ sequence, body }: StoredRow, positions: Positions): SqlValue[] {
  try {
    const receipt: Receipt = JSON.parse(body);
    return [sequence, ...factsOf(receipt, positions.of(receipt))];
  } catch {
    return [sequence];
  }
}

/** Adds the facts of the receipts that have none yet. */
export async function fillFacts(database: Database, positions: Positions, onProgress?: OnProgress): Promise<void> {
  const sql = "SELECT (SELECT max(sequence) FROM facts) AS done, (SELECT max(sequence) FROM receipts) AS last";
  const { done, last } = (await database.first<Record<"done" | "last", number | null>>(sql)) ?? {};
  for await (const page of pagesOf(database, (done ?? 0) + 1, last ?? 0)) {
    await database.all(INSERT, [JSON.stringify(page.map((row) => rowOf(row, positions)))]);
    onProgress?.(page.at(-1)?.sequence ?? 0, last ?? 0);
  }
}

/** One transaction, so that a kill or a full disk at any step leaves the store as it was. */
export async function migrate(database: Database, onProgress?: OnProgress): Promise<void> {
  try {
    await database.exec(`BEGIN IMMEDIATE; DROP TABLE IF EXISTS facts; ${NEW_TABLES.join(";")}`);
    await fillFacts(database, new Positions(), onProgress);
    await database.exec(
      `${[...INDEXES, ...SEARCH_INDEX_TRIGGERS].join(";")}; PRAGMA user_version = ${STORE_FORMAT}; COMMIT`,
    );
  } catch (cause) {
    const advice = "It is unchanged, and can still be read. Free about 500 bytes of disk for each receipt";
    throw new Error(`The store could not be upgraded (${codeOf(cause)}). ${advice}, and start the daemon again.`, {
      cause,
    });
  }
}

/**
 * Lets a reader use a store that no daemon has migrated yet, and changes nothing in it: temporary tables hide the
 * store's own. An earlier release's daemon may still be writing, so they are filled further as the store grows.
 */
export async function readAsCurrentFormat(database: Database): Promise<void> {
  const asTemporary = (statements: readonly string[]): string =>
    statements.map((sql) => sql.replace(/^CREATE \w+ /, "$&temp.")).join(";");
  const [positions, queue, progress] = [new Positions(), new SerialQueue(), new Progress()];
  await database.exec(`PRAGMA temp_store = MEMORY; ${asTemporary(NEW_TABLES)}`);
  await fillFacts(database, positions, (done, total) => progress.show(`Reading an older store: ${done} of ${total}`));
  progress.clear();
  await database.exec(asTemporary(INDEXES));
  upkeep.set(database, () => queue.run(() => fillFacts(database, positions)));
}
