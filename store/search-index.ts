// The search index has one row for each segment of the chain, with the text of the calls that begin there.
// A row is never changed: whatever could outdate it deletes it, in the same transaction, and it is then built anew.
import type { Database } from "./database.ts";

/** A search reads the calls of the newest segment one by one, so it is short. */
export const SEGMENT_RECEIPTS = 2048;
/** A segment waits for so many more receipts, since the ending of its last call would only delete its row again. */
const SETTLING_RECEIPTS = 128;

// SQLite may leave stale copies of the part of a row that lies in the table's own pages, which is at most one page.
// `padding` fills that part, so all of `body` lies in overflow pages. Those never move, and are zeroed when freed.
export const SEARCH_INDEX_TABLE = `CREATE TABLE search_index (segment INTEGER PRIMARY KEY,
  version TEXT, oldest INTEGER, newest INTEGER, padding BLOB, body BLOB) STRICT`;

const segmentOf = (receipt: string): string => `ifnull(${receipt}.call, ${receipt}.sequence) / ${SEGMENT_RECEIPTS}`;
const drop = (segments: string): string => `BEGIN DELETE FROM search_index WHERE segment IN (${segments}); END`;

/** A trigger's body, for a change to a receipt's details or content. */
export const DROP_SEGMENT_OF_LAYER: string = drop(
  `SELECT ${segmentOf("f")} FROM facts f WHERE sequence = NEW.sequence`,
);

export const SEARCH_INDEX_TRIGGERS: readonly string[] = [
  `CREATE TRIGGER details_erased AFTER UPDATE ON details ${DROP_SEGMENT_OF_LAYER}`,
  `CREATE TRIGGER content_erased AFTER UPDATE ON content ${DROP_SEGMENT_OF_LAYER}`,
  `CREATE TRIGGER receipt_removed AFTER DELETE ON facts ${drop(segmentOf("OLD"))}`,
  `CREATE TRIGGER receipt_moved AFTER UPDATE ON facts ${drop(`${segmentOf("OLD")}, ${segmentOf("NEW")}`)}`,
  `CREATE TRIGGER call_continued AFTER INSERT ON facts WHEN ${segmentOf("NEW")} < NEW.sequence / ${SEGMENT_RECEIPTS} ${drop(segmentOf("NEW"))}`,
  `CREATE TRIGGER gap_recovered AFTER INSERT ON facts WHEN NEW.channel = 'transcript' ${drop(
    `SELECT value / ${SEGMENT_RECEIPTS} FROM receipts, json_each(body, '$.issuer.runtime.recovers') WHERE sequence = NEW.sequence`,
  )}`,
];

/** That the receipt `f` lies in this segment. */
export const inSegment = (segment: string): string =>
  `f.sequence >= ${segment} * ${SEGMENT_RECEIPTS} AND f.sequence < (${segment} + 1) * ${SEGMENT_RECEIPTS}`;

/** The segments `s` that have a receipt, each with its row `i` if that is of `$version`. */
const EACH_SEGMENT = `(WITH RECURSIVE s (segment) AS (SELECT -1 UNION ALL
    SELECT (SELECT min(sequence) / ${SEGMENT_RECEIPTS} FROM facts WHERE sequence >= (segment + 1) * ${SEGMENT_RECEIPTS})
    FROM s WHERE segment NOTNULL
  ) SELECT segment FROM s WHERE segment >= 0) s LEFT JOIN search_index i ON i.segment = s.segment AND version = $version`;

const timeIn = (pick: "min" | "max", segment: string): string =>
  `(SELECT ${pick}(time) FROM facts f NOT INDEXED WHERE ${inSegment(segment)})`;

/** The times of a segment's oldest and newest receipt. The chain is not in the order of time. */
export interface Period {
  oldest: number;
  newest: number;
}

export interface IndexRow extends Period {
  body: Buffer;
}

export async function periodOf(database: Database, segment: number): Promise<Period> {
  const sql = `SELECT ${timeIn("min", "?1")} AS oldest, ${timeIn("max", "?1")} AS newest`;
  return (await database.first<Period>(sql, [segment])) ?? { oldest: 0, newest: 0 };
}

/** All segments, whether indexed or not. The one with the newest receipt is first. */
export function segmentsOf(database: Database, version: string): Promise<(Period & { segment: number })[]> {
  const sql = `SELECT s.segment, ifnull(oldest, ${timeIn("min", "s.segment")}) AS oldest,
    ifnull(newest, ${timeIn("max", "s.segment")}) AS newest FROM ${EACH_SEGMENT} ORDER BY 3 DESC, 1 DESC`;
  return database.all(sql, { $version: version });
}

export async function indexedSegments(database: Database, version: string): Promise<number[]> {
  const sql = "SELECT segment FROM search_index WHERE version = ?";
  return (await database.all<{ segment: number }>(sql, [version])).map((row) => row.segment);
}

/** The segments that are complete and have no row of this version, latest first. */
export async function segmentsToIndex(database: Database, version: string): Promise<number[]> {
  const sql = `SELECT s.segment FROM ${EACH_SEGMENT} WHERE version ISNULL
    AND (s.segment + 1) * ${SEGMENT_RECEIPTS} + ${SETTLING_RECEIPTS} <= (SELECT max(sequence) FROM facts) ORDER BY 1 DESC`;
  return (await database.all<{ segment: number }>(sql, { $version: version })).map((row) => row.segment);
}

export function indexRowOf(database: Database, version: string, segment: number): Promise<IndexRow | undefined> {
  const sql = "SELECT oldest, newest, body FROM search_index WHERE segment = ? AND version = ?";
  return database.first(sql, [segment, version]);
}

export class IndexWriter {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The row is reserved before `build` reads its calls. If they change meanwhile it is gone, and nothing is stored. */
  async write(segment: number, version: string, build: () => Promise<IndexRow>): Promise<void> {
    await this.#database.all("INSERT OR REPLACE INTO search_index (segment) VALUES (?)", [segment]);
    const { oldest, newest, body } = await build();
    const sql = `UPDATE search_index SET version = ?, oldest = ?, newest = ?, body = ?,
      padding = zeroblob((SELECT page_size FROM pragma_page_size)) WHERE segment = ?`;
    await this.#database.all(sql, [version, oldest, newest, body, segment]);
  }
}
