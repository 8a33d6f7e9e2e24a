// Every write to the store, but for a migration and the search index, is in this file.
import { closeSync, openSync } from "node:fs";
import type { Issued } from "../receipt/issue.ts";
import { LAYERS, type Layer, type LayerTexts } from "../receipt/layers.ts";
import { type Range, sequenceOf } from "../receipt/types.ts";
import { Database, type SqlValue } from "./database.ts";
import { FACT_NAMES, factsOf } from "./facts.ts";
import { fileKeysIn } from "./file-keys.ts";
import { migrate, type OnProgress } from "./migrate.ts";
import { formatOf, PAGE_BYTES, SCHEMA, STORE_FORMAT } from "./schema.ts";
import { IndexWriter } from "./search-index.ts";

/** What a receipt does to the store besides being added, in the same transaction. */
export interface Effects {
  /** Details and content. */
  erase?: Range[];
  /** Content alone. */
  expire?: Range[];
  /** Moves rows that stand at or past this receipt's place to `strays`. */
  setAside?: boolean;
}

/** Text only, so that a receipt's objects can be collected while it waits for the disk. */
export type Row = readonly [body: string, details: string | null, content: string | null, small: string];

/** `block` is the root of the block that this receipt completes. */
export function rowOf(
  { receipt, body }: Issued,
  { details = null, content = null }: LayerTexts,
  block: string | undefined,
  { erase, expire, setAside }: Effects,
): Row {
  const rare =
    erase || expire || setAside ? JSON.stringify({ details: erase, content: erase ?? expire, setAside }) : null;
  return [body, details, content, JSON.stringify([sequenceOf(receipt), block, rare, ...factsOf(receipt)])];
}

export interface Head {
  checkpoint: string;
  /** The tree without its last leaf, as hex roots joined by commas. */
  frontier: string;
  /** The body of the last receipt. */
  last: string;
}

/** These cross to SQLite as one JSON array, since the driver takes far longer to bind them one by one. */
const SMALL_COLUMNS = ["sequence", "block", "rare", ...FACT_NAMES];
const COLUMNS = ["body", "details", "content", ...SMALL_COLUMNS, "checkpoint", "frontier"];

const erasing = (layer: Layer, table: string = layer): string => `
  UPDATE ${table} SET body = format('%*s', octet_length(body), '') WHERE sequence IN (
    SELECT sequence FROM json_each(NEW.work, '$.${layer}') CROSS JOIN ${table}
    WHERE sequence BETWEEN value ->> 0 AND value ->> 1
  );`;

/** More rows than lie on the few neighbouring pages that a DELETE moves. */
const ERASED_ROWS_LEFT = 2048;

// A batch is one INSERT into a view of this connection, which these triggers spread over the tables. So a
// commit is atomic without BEGIN and COMMIT, and costs one trip to the driver's thread instead of seven.
const INTAKE = `
  CREATE TEMP VIEW intake (${COLUMNS.join()}) AS SELECT ${COLUMNS.map(() => "NULL").join()};
  CREATE TEMP VIEW rare (sequence, work) AS SELECT NULL, NULL;
  CREATE TEMP TRIGGER spread INSTEAD OF INSERT ON intake BEGIN
    INSERT INTO rare SELECT NEW.sequence, NEW.rare WHERE NEW.rare IS NOT NULL;
    INSERT INTO receipts VALUES (NEW.sequence, NEW.body);
    INSERT INTO facts VALUES (NEW.sequence, ${FACT_NAMES.map((name) => `NEW.${name}`).join()});
    INSERT INTO details SELECT NEW.sequence, NEW.details WHERE NEW.details IS NOT NULL;
    INSERT INTO content SELECT NEW.sequence, NEW.content WHERE NEW.content IS NOT NULL;
    INSERT INTO file_keys SELECT NEW.sequence, ${fileKeysIn("NEW.details")} AS keys WHERE NEW.channel = 'workspace' AND keys NOTNULL;
    INSERT INTO blocks SELECT NEW.sequence, NEW.block WHERE NEW.block IS NOT NULL;
    INSERT OR REPLACE INTO head SELECT 1, NEW.checkpoint, NEW.frontier, NEW.body WHERE NEW.checkpoint IS NOT NULL;
  END;
  CREATE TEMP TRIGGER erase INSTEAD OF INSERT ON rare BEGIN ${erasing("details")} ${erasing("details", "file_keys")} ${erasing("content")} END;
  CREATE TEMP TRIGGER set_aside INSTEAD OF INSERT ON rare WHEN NEW.work ->> 'setAside' BEGIN
    INSERT INTO strays SELECT sequence, body FROM receipts WHERE sequence >= NEW.sequence;
    ${["receipts", ...LAYERS, "facts", "file_keys", "blocks"].map((table) => `DELETE FROM ${table} WHERE sequence >= NEW.sequence;`).join("")}
  END;`;

/** The WAL is moved into the database at about this size. */
const WAL_PAGES = 2048;
/** Or after this many commits. It is then written over from its start, which flushes sooner than a file that grows. */
const WAL_COMMITS = 32;

const insertions = new Map<number, string>();

const FROM_SMALL = SMALL_COLUMNS.map((_, index) => `json_extract(column4, '$[${index}]')`).join();

function insertionOf(rows: number): string {
  const sql =
    insertions.get(rows) ??
    `WITH tip (size, checkpoint, frontier) AS (VALUES (?, ?, ?))
      INSERT INTO intake SELECT column1, column2, column3, ${FROM_SMALL}, checkpoint, frontier
      FROM (VALUES ${Array(rows).fill("(?, ?, ?, ?)").join()}) LEFT JOIN tip ON size = column4 ->> 0 WHERE column1 IS NOT NULL`;
  insertions.set(rows, sql);
  return sql;
}

export class Writer {
  readonly searchIndex: IndexWriter;
  readonly #database: Database;
  /** An estimate, since the driver does not tell. */
  #walPages = 0;
  #walCommits = 0;

  static async open(path: string, mode: number, onProgress?: OnProgress): Promise<Writer> {
    // SQLite would create the file readable by all, and gives the WAL the same mode.
    closeSync(openSync(path, "a", mode));
    const database = await Database.open(path, "write");
    try {
      const format = await formatOf(database, path);
      await database.exec(`
        PRAGMA page_size = ${PAGE_BYTES}; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
        PRAGMA temp_store = MEMORY; PRAGMA cache_size = 1024;
        PRAGMA wal_autocheckpoint = ${2 * WAL_PAGES}; PRAGMA journal_size_limit = ${2 * WAL_PAGES * PAGE_BYTES};`);
      if (format === 1) await migrate(database, onProgress);
      if (format === 0)
        await database.exec(`BEGIN; ${SCHEMA.join(";")}; PRAGMA user_version = ${STORE_FORMAT}; COMMIT;`);
      await database.exec(`PRAGMA secure_delete = ON; ${INTAKE}`);
    } catch (error) {
      await database.close();
      throw error;
    }
    return new Writer(database);
  }

  private constructor(database: Database) {
    this.#database = database;
    this.searchIndex = new IndexWriter(database);
  }

  /** Resolves when all of it is on disk. If it rejects, none of it is. */
  async commit(rows: readonly Row[], size: number, { checkpoint, frontier }: Omit<Head, "last">): Promise<void> {
    // A few sizes of statement serve every batch: the driver leaves the spare rows NULL.
    const sql = insertionOf(2 ** Math.ceil(Math.log2(rows.length)));
    const tip: SqlValue[] = [size, checkpoint, frontier];
    await this.#database.all(sql, tip.concat(...rows));
    for (const [body, details, content, small] of rows)
      this.#walPages += (body.length + 2 * small.length + (details?.length ?? 0) + (content?.length ?? 0)) / PAGE_BYTES;
    this.#walCommits += 1;
  }

  /**
   * For after a commit has been acknowledged. SQLite would do this inside the commit, and keep its senders waiting.
   * It still does, at twice the size. A failure loses nothing: the WAL stays as it is.
   */
  async moveWalIfDue(): Promise<void> {
    if (this.#walPages < WAL_PAGES && this.#walCommits < WAL_COMMITS) return;
    this.#walPages = this.#walCommits = 0;
    await this.#database.all("PRAGMA wal_checkpoint(PASSIVE)").catch(() => {});
  }

  /** Moves the WAL into the database and empties it. False if a reader stood in the way. */
  async emptyWal(): Promise<boolean> {
    // Commits wait behind this statement, so it must not wait long for a reader.
    const rows = await this.#database.withoutWaiting<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)");
    return rows[0]?.busy === 0;
  }

  /**
   * Frees the room of the oldest content that is erased. The rows that are next to a kept one stay, since moving that
   * would leave a copy which no erasure reaches.
   */
  freeErasedContent(): Promise<void> {
    return this.#database.exec(`DELETE FROM content WHERE sequence < (SELECT sequence FROM content
      WHERE sequence < ifnull((SELECT sequence FROM content WHERE body >= '!' LIMIT 1), ${Number.MAX_SAFE_INTEGER})
      ORDER BY sequence DESC LIMIT 1 OFFSET ${ERASED_ROWS_LEFT})`);
  }

  dropCache(): Promise<void> {
    return this.#database.exec("PRAGMA shrink_memory");
  }

  close(): Promise<void> {
    return this.#database.close();
  }
}
