import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type sqlite3 from "sqlite3";
import { InputError } from "../common/errors.ts";
import { codeOf } from "../emitter-sdk/errors.ts";
import { watchForWrites, waysToRead } from "./read-only.ts";

export type SqlValue = string | number | null;
/** Positional, or named as `$name`. */
export type SqlParameters = readonly (SqlValue | Buffer)[] | Record<string, SqlValue>;

const BUSY_TIMEOUT_MS = 2000;
/** What SQLite says when it can't create or grow the two files that it keeps beside a database in WAL mode. */
const CANNOT_WRITE = new Set<string | undefined>(["SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_IOERR", "SQLITE_FULL"]);

declare module "sqlite3" {
  interface Database {
    backup(path: string, done: Done): Backup;
  }
}
type Done = (error: Error | null) => void;
type Backup = { step(pages: number, done: Done): void; finish(done: () => void): void };

function loadDriver(): typeof sqlite3 {
  try {
    return createRequire(import.meta.url)("sqlite3");
  } catch (cause) {
    throw new Error(
      "sqlite3 was installed without its native binding, because npm skipped its install script. Run " +
        "`npm rebuild -g --allow-scripts=sqlite3 sqlite3`. In a project, add " +
        '`"allowScripts": {"sqlite3": true}` to package.json and run `npm rebuild sqlite3`.',
      { cause },
    );
  }
}

function promised<Value = void>(start: (done: (error: Error | null, value: Value) => void) => void): Promise<Value> {
  return new Promise((resolve, reject) => start((error, value) => (error ? reject(error) : resolve(value))));
}

/** A SQLite connection with promises. The only file that knows the driver. */
export class Database {
  readonly #driver: sqlite3.Database;
  readonly #statements = new Map<string, Promise<sqlite3.Statement>>();
  #checkUnchanged: (() => void) | undefined;

  static async open(path: string, access: "read" | "write"): Promise<Database> {
    const { OPEN_CREATE, OPEN_READONLY, OPEN_READWRITE, OPEN_URI } = loadDriver();
    if (access === "write") return Database.#connect(path, OPEN_READWRITE | OPEN_CREATE);
    // SQLite keeps its other files beside the one that a link leads to.
    const file = realpathSync(path);
    let problem: string | undefined;
    for (const { query, pragma = "", lacksLocks } of waysToRead(file)) {
      let database: Database | undefined;
      try {
        database = await Database.#connect(`${pathToFileURL(file).href}?${query}`, OPEN_READONLY | OPEN_URI);
        if (lacksLocks) database.#checkUnchanged = watchForWrites(file);
        // SQLite opens its files only at the first read.
        await database.exec(`${pragma} PRAGMA schema_version`);
        return database;
      } catch (error) {
        await database?.close();
        if (!CANNOT_WRITE.has(codeOf(error))) throw error;
        problem = codeOf(error);
      }
    }
    throw new InputError(`${path} can't be read (${problem}). Check its disk, and that this user may read it.`);
  }

  static async #connect(name: string, mode: number): Promise<Database> {
    const { Database: Connection, OPEN_FULLMUTEX } = loadDriver();
    const driver = await promised<sqlite3.Database>((done) => {
      const opening: sqlite3.Database = new Connection(name, mode | OPEN_FULLMUTEX, (error) => done(error, opening));
    });
    driver.configure("busyTimeout", BUSY_TIMEOUT_MS);
    return new Database(driver);
  }

  private constructor(driver: sqlite3.Database) {
    this.#driver = driver;
  }

  /** Statements stay prepared, so `sql` must come from a bounded set: values belong in `parameters`. */
  async all<Row>(sql: string, parameters: SqlParameters = []): Promise<Row[]> {
    const statement = await this.#prepare(sql);
    const rows = promised<Row[]>((done) => statement.all(parameters, done));
    return this.#checkUnchanged ? rows.finally(this.#checkUnchanged) : rows;
  }

  async first<Row>(sql: string, parameters?: SqlParameters): Promise<Row | undefined> {
    return (await this.all<Row>(sql, parameters))[0];
  }

  /** `all`, for a statement that should give up almost at once when another connection is in its way. */
  async withoutWaiting<Row>(sql: string): Promise<Row[]> {
    await this.exec("PRAGMA busy_timeout = 20");
    return this.all<Row>(sql).finally(() => this.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`));
  }

  /** Several statements, with no parameters. */
  exec(sql: string): Promise<void> {
    return promised((done) => this.#driver.exec(sql, done));
  }

  /** All that `read` reads is as of one moment. Until it ends the WAL can't be emptied, so an erasure has to wait. */
  async atOneMoment<Result>(read: () => Promise<Result>): Promise<Result> {
    await this.exec("BEGIN");
    return read().finally(() => this.exec("COMMIT"));
  }

  /** Copies every page to another file, as of one moment. Unlike `VACUUM INTO`, it mends no sign of tampering. */
  async copyTo(path: string): Promise<void> {
    const backup = await promised<Backup>((done) => {
      const started: Backup = this.#driver.backup(path, (error) => done(error, started));
    });
    try {
      await promised((done) => backup.step(-1, done));
    } finally {
      await new Promise<void>((resolve) => backup.finish(resolve));
    }
    this.#checkUnchanged?.();
  }

  async close(): Promise<void> {
    for (const prepared of await Promise.allSettled(this.#statements.values())) {
      if (prepared.status === "fulfilled") await promised((done) => prepared.value.finalize(done));
    }
    await promised((done) => this.#driver.close(done));
  }

  #prepare(sql: string): Promise<sqlite3.Statement> {
    let prepared = this.#statements.get(sql);
    if (!prepared) {
      prepared = promised<sqlite3.Statement>((done) => {
        const statement: sqlite3.Statement = this.#driver.prepare(sql, (error) => done(error, statement));
      });
      this.#statements.set(sql, prepared);
      prepared.catch(() => this.#statements.delete(sql));
    }
    return prepared;
  }
}
