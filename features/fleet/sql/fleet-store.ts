// Every machine's receipts in the tables of one store, so that what searches a home searches the fleet too. They are
// numbered anew, in the order of arrival, and `origins` has what each was on its machine.
import { randomBytes } from "node:crypto";
import type { PlacedEntry } from "../../../hosts/recorded.ts";
import { sha256 } from "../../../receipt/primitives.ts";
import type { Database } from "../../../store/database.ts";
import { entriesIn } from "../../../store/entries.ts";
import { SCHEMA } from "../../../store/schema.ts";
import { DROP_SEGMENT_OF_LAYER } from "../../../store/search-index.ts";
import { ADOPT_CALLS } from "../../../store/views/scratch-store.ts";
import type { Lack } from "../excerpt.ts";

const STATEMENTS = [
  ...SCHEMA,
  // Details can come after their receipt, and are erased by replacing them.
  `CREATE TRIGGER details_replaced AFTER INSERT ON details ${DROP_SEGMENT_OF_LAYER}`,
  "CREATE TABLE senders (number INTEGER PRIMARY KEY, machine TEXT NOT NULL UNIQUE) STRICT",
  `CREATE TABLE origins (id INTEGER PRIMARY KEY, sender INTEGER NOT NULL, sequence INTEGER NOT NULL,
    hash INTEGER NOT NULL, signed INTEGER NOT NULL, time INTEGER NOT NULL, lack TEXT) STRICT`,
  "CREATE INDEX origins_by_place ON origins (sender, sequence)",
  "CREATE INDEX origins_lacking ON origins (sender, lack, time) WHERE lack NOTNULL",
];
const LAYOUT = sha256(STATEMENTS.join());
const TABLES = STATEMENTS.flatMap((statement) => /^CREATE TABLE (\w+)/.exec(statement)?.[1] ?? []);

export interface Origin {
  machine: string;
  sequence: number;
  lack: Lack | null;
}

/** How many receipts, and the latest sequence and time among them. */
type Removed = Record<"receipts" | "sequence" | "time", number>;

export class FleetStore {
  readonly database: Database;
  /** Names this numbering. The tables are made anew when a release has changed their layout, and are then `isNew`. */
  readonly epoch: string;
  readonly isNew: boolean;

  static async open(database: Database): Promise<FleetStore> {
    await database.exec("CREATE TABLE IF NOT EXISTS numbering (layout TEXT, epoch TEXT, last INTEGER) STRICT");
    const found = await database.first<{ epoch: string }>("SELECT epoch FROM numbering WHERE layout = ?", [LAYOUT]);
    if (found) return new FleetStore(database, found.epoch, false);
    const epoch = randomBytes(4).toString("hex");
    await database.exec([...TABLES.map((table) => `DROP TABLE IF EXISTS ${table}`), ...STATEMENTS].join(";"));
    await database.all("INSERT OR REPLACE INTO numbering (rowid, layout, epoch, last) VALUES (1, ?, ?, 0)", [
      LAYOUT,
      epoch,
    ]);
    return new FleetStore(database, epoch, true);
  }

  private constructor(database: Database, epoch: string, isNew: boolean) {
    [this.database, this.epoch, this.isNew] = [database, epoch, isNew];
  }

  async originsOf(ids: number[]): Promise<Map<number, Origin>> {
    const sql = `SELECT o.id, machine, sequence, lack FROM json_each(?) CROSS JOIN origins o ON o.id = value
      CROSS JOIN senders ON number = sender`;
    const rows = await this.database.all<Origin & { id: number }>(sql, [JSON.stringify(ids)]);
    return new Map(rows.map((row) => [row.id, row]));
  }

  entriesAfter(id: number, limit: number): Promise<PlacedEntry[]> {
    return entriesIn(this.database, "SELECT id FROM origins WHERE id > ? ORDER BY id LIMIT ?", [id, limit]);
  }

  /** How many receipts of the period each machine has whose details can't be searched. */
  lacksIn(since = 0, until = Number.MAX_SAFE_INTEGER): Promise<{ machine: string; lack: Lack; receipts: number }[]> {
    const sql = `SELECT machine, lack, receipts FROM (SELECT sender, lack, count(*) AS receipts FROM origins
      WHERE lack NOTNULL AND time >= ? AND time < ? GROUP BY 1, 2) CROSS JOIN senders ON number = sender`;
    return this.database.all(sql, [since, until]);
  }

  /** The receipts that a machine signed before a time. */
  async remove(machine: string, before: number): Promise<Removed> {
    const old = "FROM origins WHERE sender = (SELECT number FROM senders WHERE machine = ?) AND signed < ?";
    const sql = `SELECT count(*) AS receipts, max(sequence) AS sequence, max(signed) AS time ${old}`;
    const found = await this.database.first<Removed>(sql, [machine, before]);
    if (!found?.receipts) return { receipts: 0, sequence: 0, time: 0 };
    for (const table of ["receipts", "facts", "details"]) {
      await this.database.all(`DELETE FROM ${table} WHERE sequence IN (SELECT id ${old})`, [machine, before]);
    }
    await this.database.all(`DELETE ${old}`, [machine, before]);
    return found;
  }

  /** For the calls whose first receipt has been removed. */
  mendCalls(): Promise<void> {
    return this.database.exec(ADOPT_CALLS);
  }
}
