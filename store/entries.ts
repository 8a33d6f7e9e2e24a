import { FORMAT_1_PATHS, type PlacedEntry, type Position } from "../hosts/recorded.ts";
import { canonical } from "../receipt/canonical.ts";
import { checkLayers } from "../receipt/layers.ts";
import { type Details, type Entry, type Receipt, sequenceOf } from "../receipt/types.ts";
import type { Database, SqlParameters } from "./database.ts";
import type { Head } from "./writer.ts";

/** A receipt and its details as they are stored: RFC 8785 text. */
export interface StoredRow {
  sequence: number;
  body: string;
  details: string | null;
  /** Only after `withContent`. */
  content?: string | null;
  /** The further column that `pagesOf` was asked for. */
  extra?: string | null;
}

/** The details of `details AS d` as JSON text: NULL where there are none, or they were erased. */
export const KEPT_DETAILS = "iif(d.body >= '!', d.body, NULL)";

/** The file that the first action in `details AS d` names, or NULL. */
export const KEPT_PATH = `nullif(coalesce(${["$.actions[0].path", ...FORMAT_1_PATHS].map((path) => `${KEPT_DETAILS} ->> '${path}'`).join()}), '')`;

const COLUMNS = `r.sequence, r.body, ${KEPT_DETAILS} AS details`;
const TABLES = "receipts r LEFT JOIN details d USING (sequence)";
const PAGE_ROWS = 512;

export function parseRow({ sequence, body, details }: StoredRow): Entry {
  try {
    const receipt: Receipt = JSON.parse(body);
    const kept: Details | null = details === null ? null : JSON.parse(details);
    if (receipt.issuer.runtime.channel && receipt.credentialSubject.outcome.status) return { receipt, details: kept };
  } catch {}
  throw new Error(`Receipt ${sequence} can't be read: the store is damaged or was edited. Run \`receipts verify\`.`);
}

/** The entries whose sequences `selection` selects, oldest first. For the files of this folder. */
export async function entriesIn(
  database: Database,
  selection: string,
  parameters?: SqlParameters,
): Promise<PlacedEntry[]> {
  const sql = `SELECT ${COLUMNS}, place.call, place.turn, d.sequence AS row
    FROM ${TABLES} LEFT JOIN facts place USING (sequence) WHERE r.sequence IN (${selection}) ORDER BY r.sequence`;
  const rows = await database.all<StoredRow & Record<keyof Position | "row", number | null>>(sql, parameters);
  return rows.map((row) =>
    Object.assign(parseRow(row), {
      call: row.call ?? undefined,
      turn: row.turn ?? undefined,
      isLeftOut: row.row === null,
    }),
  );
}

/** Throws a `Flaw` if the details of one were edited. */
export function withDetailsChecked<Some extends Entry>(entries: Some[]): Some[] {
  for (const { receipt, details } of entries) {
    const commitment = canonical({ details_hash: receipt.issuer.runtime.details_hash });
    checkLayers(commitment, { details: details && canonical(details) }, sequenceOf(receipt));
  }
  return entries;
}

export async function entryAt(database: Database, sequence: number): Promise<PlacedEntry | undefined> {
  return (await entriesIn(database, "?", [sequence]))[0];
}

/** The receipts of these events that concern no call or tool, oldest first. */
export function entriesOfEvents(database: Database, events: string[], channel = "daemon"): Promise<PlacedEntry[]> {
  const selection = `SELECT sequence FROM facts WHERE event IN (SELECT value FROM json_each(?)) AND channel = ?
    AND call IS NULL AND tool IS NULL`;
  return entriesIn(database, selection, [JSON.stringify(events), channel]);
}

/**
 * Pages of the rows from `first` to `last`; the next is fetched while the caller works on one.
 * No transaction stays open between pages, so a slow reader never holds up the daemon or an erasure.
 */
export async function* pagesOf(
  database: Database,
  first: number,
  last: number,
  more: { extra?: string; content?: string } = {},
): AsyncGenerator<StoredRow[]> {
  const columns = [COLUMNS, ...Object.entries(more).flatMap(([name, sql]) => (sql ? `${sql} AS ${name}` : []))];
  const sql = `SELECT ${columns.join()} FROM ${TABLES}
    WHERE r.sequence BETWEEN ? AND ? ORDER BY r.sequence LIMIT ${PAGE_ROWS}`;
  let next = database.all<StoredRow>(sql, [first, last]);
  for (;;) {
    const page = await next;
    const end = page.at(-1);
    if (!end) return;
    next = database.all<StoredRow>(sql, [end.sequence + 1, last]);
    // A caller that stops early never awaits this page.
    next.catch(() => {});
    // The driver is handed the query in a later tick, which must come before the caller's work.
    await new Promise(setImmediate);
    yield page;
  }
}

export interface Extent {
  head: Head | undefined;
  /** The lowest and highest sequence in any table that views read. 1 and 0 where there is none. */
  first: number;
  last: number;
}

/** For a connection to a store of an older format: brings its temporary tables up to the store's end. */
export const upkeep = new WeakMap<Database, () => Promise<void>>();

/** Read in one statement, so that the parts agree even while the daemon writes. */
export async function extentOf(database: Database): Promise<Extent> {
  const edge = (pick: string, none: number): string =>
    `${pick}(${["receipts", "facts", "details", "content", "blocks"].map((table) => `ifnull((SELECT ${pick}(sequence) FROM ${table}), ${none})`).join()})`;
  const row = await database.first<{ low: number; high: number } & (Head | { checkpoint: null })>(
    `SELECT ${edge("min", 1)} AS low, ${edge("max", 0)} AS high, head.* FROM (SELECT 1) LEFT JOIN head ON id = 1`,
  );
  await upkeep.get(database)?.();
  return { head: row?.checkpoint === null ? undefined : row, first: row?.low ?? 1, last: row?.high ?? 0 };
}
