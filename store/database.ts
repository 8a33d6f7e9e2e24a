import { createRequire } from "node:module";
import type sqlite3 from "sqlite3";

export type SqlValue = string | number | null;
/** Positional, or named as `$name`. */
export type SqlParameters = readonly SqlValue[] | Record<string, SqlValue>;

const BUSY_TIMEOUT_MS = 2000;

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

  static async open(path: string, access: "read" | "write"): Promise<Database> {
    const { Database: Driver, OPEN_CREATE, OPEN_FULLMUTEX, OPEN_READONLY, OPEN_READWRITE } = loadDriver();
    const mode = OPEN_FULLMUTEX | (access === "read" ? OPEN_READONLY : OPEN_READWRITE | OPEN_CREATE);
    const driver = await promised<sqlite3.Database>((done) => {
      const opening: sqlite3.Database = new Driver(path, mode, (error) => done(error, opening));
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
    return promised<Row[]>((done) => statement.all(parameters, done));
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
