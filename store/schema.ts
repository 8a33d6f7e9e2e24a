import { InputError } from "../common/errors.ts";
import type { Database } from "./database.ts";
import { FACTS } from "./facts.ts";
import { FILE_KEYS_TABLE } from "./file-keys.ts";
import { SEARCH_INDEX_TABLE, SEARCH_INDEX_TRIGGERS } from "./search-index.ts";

export const STORE_FORMAT = 2;
/** Five receipts fit such a page. A larger one would add to what each commit has to write. */
export const PAGE_BYTES = 8192;

const factColumns = Object.entries(FACTS).map(([name, { type }]) => `${name} ${type}`);

/** These can be worked out again from the receipts, so a migration drops them and fills them anew. */
const FACTS_TABLE = `CREATE TABLE facts (sequence INTEGER PRIMARY KEY, ${factColumns.join(", ")}) STRICT`;
export const INDEXES: readonly string[] = [
  "CREATE INDEX facts_by_time ON facts (time, opens)",
  "CREATE INDEX facts_by_session ON facts (session)",
  "CREATE INDEX facts_by_call ON facts (call) WHERE call IS NOT NULL",
  "CREATE INDEX facts_by_event ON facts (event) WHERE call IS NULL AND tool IS NULL",
  "CREATE INDEX facts_by_maker ON facts (made_by, commits, session) WHERE made_by IS NOT NULL",
  "CREATE INDEX facts_with_secrets ON facts (time) WHERE secrets IS NOT NULL",
  "CREATE INDEX facts_notable ON facts (time, status, ending, egress, rule) WHERE status = 'failure' OR ending IS NOT NULL OR egress IS NOT NULL OR rule IS NOT NULL",
];

/** The tables that every format has, and that no migration touches. */
export const EVIDENCE_TABLES: readonly string[] = [
  "CREATE TABLE receipts (sequence INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT",
  // Erased details are overwritten with spaces where they lie. A DELETE would move their neighbours,
  // and leave stale copies in the pages that a later erasure could not reach.
  "CREATE TABLE details (sequence INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT",
  // The root of each complete block of leaves, by its last sequence.
  "CREATE TABLE blocks (sequence INTEGER PRIMARY KEY, root TEXT NOT NULL) STRICT",
  // The signed checkpoint, with the tree before the last receipt and that receipt, which together give its root.
  "CREATE TABLE head (id INTEGER PRIMARY KEY, checkpoint TEXT NOT NULL, frontier TEXT NOT NULL, last TEXT NOT NULL) STRICT",
  // Rows that were found past the checkpoint. The daemon did not write them, and a `break` receipt says so.
  "CREATE TABLE strays (sequence INTEGER NOT NULL, body TEXT NOT NULL) STRICT",
];

/** What format 1 lacks or has otherwise, but for the indexes. */
export const NEW_TABLES: readonly string[] = [
  FACTS_TABLE,
  // Erased as details are.
  "CREATE TABLE content (sequence INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT",
  FILE_KEYS_TABLE,
  SEARCH_INDEX_TABLE,
];

/** As SQLite keeps them in `sqlite_schema`, which verification compares with this list. */
export const SCHEMA: readonly string[] = [...EVIDENCE_TABLES, ...NEW_TABLES, ...INDEXES, ...SEARCH_INDEX_TRIGGERS];

/** 0 for a database with nothing in it yet. */
export async function formatOf(database: Database, path: string): Promise<number> {
  const format = (await database.first<{ user_version: number }>("PRAGMA user_version"))?.user_version ?? 0;
  if (format > STORE_FORMAT) {
    throw new InputError(
      `${path} has store format ${format}, which is newer than this version's ${STORE_FORMAT}. Upgrade tool-receipts.`,
    );
  }
  return format;
}
