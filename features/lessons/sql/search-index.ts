// The full-text index of lessons: a cache in a file of its own. It only points at receipts, so it can be deleted at
// any time, and whoever edits it can't put a word before the model.
import { closeSync, openSync, rmSync } from "node:fs";
import { Database } from "../../../store/database.ts";

const INDEX_FORMAT = 2;
const CANDIDATES = 16;

// The rowid in `search` is the statement's sequence times this, plus its number of stems. So a score needs no second table.
const SIZES = 64;

const SCHEMA = `
  CREATE TABLE progress (chain TEXT NOT NULL, through INTEGER NOT NULL) STRICT;
  CREATE TABLE statements (sequence INTEGER PRIMARY KEY, lesson INTEGER NOT NULL, project TEXT NOT NULL,
    key TEXT NOT NULL, signature TEXT, terms TEXT NOT NULL, size INTEGER NOT NULL) STRICT;
  CREATE UNIQUE INDEX statements_by_key ON statements (project, key, ifnull(signature, ''), terms);
  CREATE INDEX statements_by_signature ON statements (project, signature) WHERE signature IS NOT NULL;
  CREATE VIRTUAL TABLE search USING fts5 (terms, content = '', detail = none, columnsize = 0, tokenize = ascii);
  CREATE TRIGGER searchable AFTER INSERT ON statements BEGIN
    INSERT INTO search (rowid, terms) VALUES (NEW.sequence * ${SIZES} + NEW.size, NEW.terms);
  END;
  PRAGMA user_version = ${INDEX_FORMAT};`;

export interface Indexed {
  sequence: number;
  lesson: number;
  project: string;
  key: string;
  signature: string | undefined;
  stems: string[];
}

/** With its project in front, a term's list holds no other project's lessons. */
const termOf = (project: string, stem: string): string => project.slice(0, 8) + stem;

export class SearchIndex {
  readonly #database: Database;
  readonly #rowids = new Map<string, number[]>();
  /** It has every lesson up to this sequence. */
  through: number;

  static remove(path: string): void {
    for (const file of [path, `${path}-journal`]) rmSync(file, { force: true });
  }

  /** A file that is unreadable, of another format or of another chain is replaced by an empty one. */
  static async open(path: string, chain: string, size: number): Promise<SearchIndex> {
    const present = await SearchIndex.#connect(path);
    const sql = `SELECT through FROM progress, pragma_user_version
      WHERE user_version = ${INDEX_FORMAT} AND chain = ? AND through <= ?`;
    const row = await present.first<{ through: number }>(sql, [chain, size]).catch(() => undefined);
    if (row) return new SearchIndex(present, row.through);
    await present.close();

    SearchIndex.remove(path);
    const database = await SearchIndex.#connect(path);
    await database.exec(`BEGIN; ${SCHEMA} COMMIT;`);
    await database.all("INSERT INTO progress VALUES (?, 0)", [chain]);
    return new SearchIndex(database, 0);
  }

  static async #connect(path: string): Promise<Database> {
    closeSync(openSync(path, "a", 0o600));
    const database = await Database.open(path, "write");
    await database.exec("PRAGMA temp_store = MEMORY");
    return database;
  }

  private constructor(database: Database, through: number) {
    this.#database = database;
    this.through = through;
  }

  /** A statement that adds no new way to find its lesson is left out. Adding the same ones again does no harm. */
  async add(statements: Indexed[], through: number): Promise<void> {
    const rows = statements.map(({ sequence, lesson, project, key, signature, stems }) => {
      const terms = stems.slice(0, SIZES - 1).map((stem) => termOf(project, stem));
      return [sequence, lesson, project, key, signature, terms.sort().join(" "), terms.length];
    });
    const columns = [0, 1, 2, 3, 4, 5, 6].map((at) => `value ->> ${at}`).join();
    await this.#database.all(`INSERT OR IGNORE INTO statements SELECT ${columns} FROM json_each(?)`, [
      JSON.stringify(rows),
    ]);
    await this.#database.all("UPDATE progress SET through = ?", [through]);
    this.through = through;
  }

  async lessonWithKey(project: string, key: string): Promise<number | undefined> {
    const sql = "SELECT lesson FROM statements WHERE project = ? AND key = ? LIMIT 1";
    return (await this.#database.first<{ lesson: number }>(sql, [project, key]))?.lesson;
  }

  /** For each lesson that is not `closed`, the statement with the highest cosine, if that is `least` or more. Best first. */
  async withStems(project: string, stems: string[], least: number, closed: number[]): Promise<number[]> {
    const lists = await this.#rowidsWith(stems.map((stem) => termOf(project, stem)));
    const shared = new Uint8Array(Math.floor(Math.max(0, ...lists.map((list) => list.at(-1) ?? 0)) / SIZES) + 1);
    const cosines = new Map<number, number>();
    for (const list of lists) {
      for (const rowid of list) {
        const sequence = Math.floor(rowid / SIZES);
        const count = (shared[sequence] ?? 0) + 1;
        shared[sequence] = count;
        const cosine = count / Math.sqrt((rowid - sequence * SIZES) * stems.length);
        if (cosine >= least) cosines.set(sequence, cosine);
      }
    }
    if (cosines.size === 0) return [];
    return this.#best(
      `SELECT sequence, max(value ->> 1) AS score FROM json_each($by) CROSS JOIN statements ON sequence = value ->> 0
        WHERE project = $project`,
      { $by: JSON.stringify([...cosines]), $project: project, $closed: JSON.stringify(closed) },
    );
  }

  /** Those that most runs confirmed come first. */
  withSignature(project: string, signature: string, closed: number[]): Promise<number[]> {
    return this.#best(
      "SELECT max(sequence) AS sequence, count(*) AS score FROM statements WHERE project = $project AND signature = $by",
      { $by: signature, $project: project, $closed: JSON.stringify(closed) },
    );
  }

  close(): Promise<void> {
    return this.#database.close();
  }

  /** Common words cost nearly all of a search. Rowids only ever rise, so of each list only what is new is fetched. */
  async #rowidsWith(terms: string[]): Promise<number[][]> {
    const sql = `SELECT key AS term, (SELECT json_group_array(rowid) FROM search
      WHERE search MATCH '"' || key || '"' AND search.rowid > value) AS news FROM json_each(?)`;
    const known = Object.fromEntries(terms.map((term) => [term, this.#rowids.get(term)?.at(-1) ?? 0]));
    for (const { term, news } of await this.#database.all<{ term: string; news: string }>(sql, [
      JSON.stringify(known),
    ])) {
      if (news !== "[]") this.#rowids.set(term, (this.#rowids.get(term) ?? []).concat(JSON.parse(news)));
    }
    return terms.map((term) => this.#rowids.get(term) ?? []);
  }

  async #best(selection: string, parameters: Record<string, string>): Promise<number[]> {
    const sql = `${selection} AND lesson NOT IN (SELECT value FROM json_each($closed))
      GROUP BY lesson ORDER BY score DESC, signature IS NULL, sequence DESC LIMIT ${CANDIDATES}`;
    return (await this.#database.all<{ sequence: number }>(sql, parameters)).map((row) => row.sequence);
  }
}
