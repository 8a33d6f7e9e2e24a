// Every write to the store is in this file.
import { closeSync, openSync } from "node:fs";
import type { Range, Receipt } from "../../receipt/types.ts";
import { Database, type SqlValue } from "./database.ts";
import { FACT_NAMES, factsOf, opensCall } from "./facts.ts";
import { formatOf, PAGE_BYTES, SCHEMA, STORE_FORMAT } from "./schema.ts";

/** What a receipt does to the store besides being added, in the same transaction. */
export interface Effects {
  erase?: Range[];
  /** Moves rows that stand at or past this receipt's place to `strays`. */
  setAside?: boolean;
}

export interface Row extends Effects {
  receipt: Receipt;
  body: string;
  details: string | undefined;
  /** The root of the block that this receipt completes. */
  block: string | undefined;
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
const COLUMNS = ["body", "details", ...SMALL_COLUMNS];

// A batch is one INSERT into a view of this connection, which these triggers spread over the tables. So a
// commit is atomic without BEGIN and COMMIT, and costs one trip to the driver's thread instead of seven.
const INTAKE = `
  CREATE TEMP VIEW intake (${COLUMNS.join()}) AS SELECT ${COLUMNS.map(() => "NULL").join()};
  CREATE TEMP VIEW rare (sequence, body, work) AS SELECT NULL, NULL, NULL;
  CREATE TEMP TRIGGER spread INSTEAD OF INSERT ON intake BEGIN
    INSERT INTO rare SELECT NEW.sequence, NEW.body, NEW.rare WHERE NEW.rare IS NOT NULL;
    INSERT INTO receipts VALUES (NEW.sequence, NEW.body);
    INSERT INTO facts VALUES (NEW.sequence, ${FACT_NAMES.map((name) => `NEW.${name}`).join()}, ${opensCall("NEW")});
    INSERT INTO details SELECT NEW.sequence, NEW.details WHERE NEW.details IS NOT NULL;
    INSERT INTO blocks SELECT NEW.sequence, NEW.block WHERE NEW.block IS NOT NULL;
  END;
  CREATE TEMP TRIGGER advance INSTEAD OF INSERT ON rare WHEN NEW.work ->> 'checkpoint' IS NOT NULL BEGIN
    INSERT OR REPLACE INTO head VALUES (1, NEW.work ->> 'checkpoint', NEW.work ->> 'frontier', NEW.body);
  END;
  CREATE TEMP TRIGGER erase INSTEAD OF INSERT ON rare WHEN NEW.work -> 'erase' IS NOT NULL BEGIN
    UPDATE details SET body = format('%*s', octet_length(body), '') WHERE sequence IN (
      SELECT sequence FROM json_each(NEW.work, '$.erase') CROSS JOIN details
      WHERE sequence BETWEEN value ->> 0 AND value ->> 1
    );
  END;
  CREATE TEMP TRIGGER set_aside INSTEAD OF INSERT ON rare WHEN NEW.work ->> 'setAside' BEGIN
    INSERT INTO strays SELECT sequence, body FROM receipts WHERE sequence >= NEW.sequence;
    ${["receipts", "details", "facts", "blocks"].map((table) => `DELETE FROM ${table} WHERE sequence >= NEW.sequence;`).join("")}
  END;`;

const insertions = new Map<number, string>();

function insertionOf(rows: number): string {
  const sql =
    insertions.get(rows) ??
    `INSERT INTO intake SELECT column1, column2, ${SMALL_COLUMNS.map((_, index) => `column3 ->> ${index}`).join()}
      FROM (VALUES ${Array(rows).fill("(?, ?, ?)").join()}) WHERE column1 IS NOT NULL`;
  insertions.set(rows, sql);
  return sql;
}

export class Writer {
  readonly #database: Database;

  static async open(path: string, mode: number): Promise<Writer> {
    // SQLite would create the file readable by all, and gives the WAL the same mode.
    closeSync(openSync(path, "a", mode));
    const database = await Database.open(path, "write");
    try {
      const isNew = (await formatOf(database, path)) === 0;
      await database.exec(`
        PRAGMA page_size = ${PAGE_BYTES}; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
        PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = ${4096 * PAGE_BYTES};`);
      if (isNew) await database.exec(`BEGIN; ${SCHEMA.join(";")}; PRAGMA user_version = ${STORE_FORMAT}; COMMIT;`);
      await database.exec(INTAKE);
    } catch (error) {
      await database.close();
      throw error;
    }
    return new Writer(database);
  }

  private constructor(database: Database) {
    this.#database = database;
  }

  /** Resolves when all of it is on disk. If it rejects, none of it is. */
  async commit(rows: readonly Row[], { checkpoint, frontier }: Omit<Head, "last">): Promise<void> {
    const values: SqlValue[] = [];
    for (const row of rows) {
      const { receipt, erase, setAside } = row;
      const head = row === rows.at(-1) ? { checkpoint, frontier } : undefined;
      const rare = head || erase || setAside ? JSON.stringify({ ...head, erase, setAside }) : null;
      const { sequence } = receipt.credentialSubject.chain;
      values.push(row.body, row.details ?? null, JSON.stringify([sequence, row.block, rare, ...factsOf(receipt)]));
    }
    // A few sizes of statement serve every batch: the driver leaves the spare rows NULL.
    await this.#database.all(insertionOf(2 ** Math.ceil(Math.log2(rows.length))), values);
  }

  /** Moves the WAL into the database and empties it. False if a reader stood in the way. */
  async emptyWal(): Promise<boolean> {
    // Commits wait behind this statement, so it must not wait long for a reader.
    const rows = await this.#database.withoutWaiting<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)");
    return rows[0]?.busy === 0;
  }

  close(): Promise<void> {
    return this.#database.close();
  }
}
