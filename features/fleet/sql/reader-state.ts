// What the fleet's reader remembers between runs. The signed receipts themselves stay in the stream.
import { closeSync, openSync } from "node:fs";
import { Database } from "../../../store/database.ts";
import { formatOf } from "../../../store/schema.ts";
import { FLEET } from "../limits.ts";
import type { Machine } from "../machine.ts";
import { FleetStore } from "./fleet-store.ts";
import { FleetStoreWriter } from "./fleet-store-writer.ts";

const HOUR_MS = 3_600_000;
const HASH_BYTES = 32;

/** Erased details are overwritten, and the WAL goes when the last connection closes. */
const PRAGMAS =
  "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA cache_size = -65536;";

const SCHEMA = `
  CREATE TABLE machines (id TEXT PRIMARY KEY, state TEXT NOT NULL) STRICT;
  -- The hashes of receipts from \`first\` on, in base64. They tell a duplicate from a fork, however late it comes.
  CREATE TABLE runs (machine TEXT NOT NULL, first INTEGER NOT NULL, hashes TEXT NOT NULL) STRICT;
  CREATE INDEX runs_by_place ON runs (machine, first);
  CREATE TABLE counts (hour INTEGER, machine TEXT, name TEXT, count INTEGER NOT NULL, PRIMARY KEY (hour, machine, name))
    STRICT, WITHOUT ROWID;
  CREATE TABLE place (id INTEGER PRIMARY KEY, sequence INTEGER NOT NULL, time TEXT NOT NULL) STRICT;
  PRAGMA user_version = 1;`;

/** The last message that was read, with the time that the server gave it. */
export interface StreamPosition {
  sequence: number;
  time: string;
}

export interface Count {
  machine: string;
  name: string;
  count: number;
}

/** Changes count only with `save`, all together. So a reader that is killed goes on from a state that agrees with itself. */
export class ReaderState {
  readonly store: FleetStore;
  readonly writer: FleetStoreWriter;
  readonly #database: Database;
  /** Written together, since a trip to the driver costs more than verifying a receipt. */
  readonly #runs: [machine: string, first: number, hashes: string][] = [];

  /** With no path, a state that lasts as long as it is open. */
  static async open(path?: string): Promise<ReaderState> {
    if (path) closeSync(openSync(path, "a", 0o600));
    const database = await Database.open(path ?? "", "write");
    const isNew = (await formatOf(database, path ?? "")) === 0;
    await database.exec(`${PRAGMAS} BEGIN; ${isNew ? SCHEMA : ""}`);
    const state = new ReaderState(database, await FleetStore.open(database));
    // It is filled from the stream.
    if (state.store.isNew) await state.rewind(await state.machines());
    return state;
  }

  private constructor(database: Database, store: FleetStore) {
    this.#database = database;
    this.store = store;
    this.writer = new FleetStoreWriter(database);
  }

  async machines(): Promise<Map<string, Machine>> {
    const rows = await this.#database.all<{ id: string; state: string }>("SELECT id, state FROM machines");
    return new Map(rows.map(({ id, state }) => [id, JSON.parse(state)]));
  }

  async position(): Promise<StreamPosition> {
    return (
      (await this.#database.first<StreamPosition>("SELECT sequence, time FROM place")) ?? { sequence: 0, time: "" }
    );
  }

  /** The hashes of the receipts that are known from `first` to `last`, and perhaps of some around them. */
  async hashesBetween(machine: string, first: number, last: number): Promise<Set<string>> {
    await this.#writeRuns();
    const sql = "SELECT hashes FROM runs WHERE machine = ? AND first BETWEEN ? AND ?";
    const runs = await this.#database.all<{ hashes: string }>(sql, [machine, first - FLEET.messageReceipts, last]);
    const known = new Set<string>();
    for (const run of runs) {
      const bytes = Buffer.from(run.hashes, "base64");
      for (let at = 0; at < bytes.length; at += HASH_BYTES)
        known.add(`sha256:${bytes.toString("hex", at, at + HASH_BYTES)}`);
    }
    return known;
  }

  /** `hashes` are of receipts from `first` on, within the length of one message. */
  addRun(machine: string, first: number, hashes: string[]): void {
    const hex = hashes.map((hash) => hash.slice("sha256:".length)).join("");
    this.#runs.push([machine, first, Buffer.from(hex, "hex").toString("base64")]);
  }

  async addCounts(counts: (Count & { hour: number })[]): Promise<void> {
    const sql = `INSERT INTO counts SELECT value ->> 'hour', value ->> 'machine', value ->> 'name', value ->> 'count'
      FROM json_each(?) WHERE true ON CONFLICT DO UPDATE SET count = count + excluded.count`;
    await this.#database.all(sql, [JSON.stringify(counts)]);
  }

  /** Over every hour that the period touches. */
  countsIn(since = 0, until = Number.MAX_SAFE_INTEGER): Promise<Count[]> {
    const sql = "SELECT machine, name, sum(count) AS count FROM counts WHERE hour >= ? AND hour < ? GROUP BY 1, 2";
    return this.#database.all<Count>(sql, [hourOf(since), Math.ceil(until / HOUR_MS)]);
  }

  async remove(machine: string): Promise<void> {
    for (const table of ["machines WHERE id", "runs WHERE machine", "counts WHERE machine"]) {
      await this.#database.all(`DELETE FROM ${table} = ?`, [machine]);
    }
    await this.store.remove(machine, Number.MAX_SAFE_INTEGER);
  }

  /** The runs that lie wholly at or below this sequence. Three bytes take four characters of base64. */
  async removeHashes(machine: string, last: number): Promise<void> {
    const sql = `DELETE FROM runs WHERE machine = ? AND first + length(hashes) * 3 / 4 / ${HASH_BYTES} - 1 <= ?`;
    await this.#database.all(sql, [machine, last]);
  }

  async removeCounts(before: number): Promise<void> {
    await this.#database.all("DELETE FROM counts WHERE hour < ?", [hourOf(before)]);
  }

  /** Saves, and gives the space of what was removed back to the disk. */
  async shrink(): Promise<void> {
    await this.store.mendCalls();
    await this.#database.exec("COMMIT; VACUUM; BEGIN");
  }

  /** Forgets where it was in the stream, but not what it has verified. */
  rewind(machines: Map<string, Machine>): Promise<void> {
    for (const machine of machines.values()) Object.assign(machine, { firstMessage: undefined, lastMessage: 0 });
    return this.save(machines.values(), { sequence: 0, time: "" });
  }

  discardUnsaved(): Promise<void> {
    return this.#database.exec("ROLLBACK; BEGIN");
  }

  async save(machines: Iterable<Machine>, position?: StreamPosition): Promise<void> {
    await this.#writeRuns();
    await this.writer.flush();
    const sql = "INSERT OR REPLACE INTO machines SELECT value ->> 'id', value FROM json_each(?)";
    await this.#database.all(sql, [JSON.stringify([...machines])]);
    if (position)
      await this.#database.all("INSERT OR REPLACE INTO place VALUES (1, ?, ?)", [position.sequence, position.time]);
    await this.#database.exec("COMMIT; BEGIN");
  }

  close(): Promise<void> {
    return this.#database.close();
  }

  async #writeRuns(): Promise<void> {
    const sql = "INSERT INTO runs SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)";
    if (this.#runs.length > 0) await this.#database.all(sql, [JSON.stringify(this.#runs.splice(0))]);
  }
}

export function hourOf(time: number): number {
  return Math.floor(time / HOUR_MS);
}
