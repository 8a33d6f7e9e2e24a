// Adds receipts to the fleet's store, many in each statement, since a trip to the driver costs more than verifying one.
import { type Position, Positions } from "../../../hosts/recorded.ts";
import type { Range, Receipt } from "../../../receipt/types.ts";
import type { Database, SqlValue } from "../../../store/database.ts";
import { FACT_NAMES, factsOf } from "../../../store/facts.ts";
import { detailsOf, type Lack } from "../excerpt.ts";
import type { ReceivedReceipt } from "../verifier.ts";

/** A blank row is how a store says that details were erased. */
const ERASED = " ";

const values = (from: number, to: number): string =>
  Array.from({ length: to - from + 1 }, (_, at) => `value ->> ${from + at}`).join();

/** Each takes a JSON array of rows. In those of the last three, the first value is a machine's id. */
const OF_SENDER = "json_each(?) CROSS JOIN senders ON machine = value ->> 0";
const IN_RANGES = `SELECT o.id FROM ${OF_SENDER} CROSS JOIN origins o
  WHERE sender = number AND sequence BETWEEN value ->> 1 AND value ->> 2`;
const INSERTS = {
  receipts: `SELECT ${values(0, 1)} FROM json_each(?)`,
  facts: `SELECT ${values(0, FACT_NAMES.length)} FROM json_each(?)`,
  // SQLite can't read JSON that is nested too deeply, and one such row would fail every search.
  details: `SELECT ${values(0, 1)} FROM json_each(?) WHERE value ->> 1 = '${ERASED}' OR json_valid(value ->> 1)`,
  origins: `SELECT value ->> 1, number, ${values(2, 6)} FROM ${OF_SENDER}`,
};
const LOOK_UP = `SELECT machine, sequence, o.id, hash, lack FROM ${OF_SENDER}
  CROSS JOIN origins o ON sender = number AND sequence = value ->> 1 ORDER BY o.id`;

interface Waiting extends Position {
  machine: string;
  received: ReceivedReceipt;
  excerpt: Receipt;
}

type Known = { machine: string; sequence: number; id: number; hash: number; lack: Lack | null };

/** So that however many ranges receipts name, no row is visited twice. */
function merged(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const [first, last] of ranges.toSorted((one, other) => one[0] - other[0])) {
    const before = result.at(-1);
    if (before && first <= before[1]) before[1] = Math.max(before[1], last);
    else result.push([first, last]);
  }
  return result;
}

/** The rows of one flush. */
class Batch {
  readonly rows: Record<keyof typeof INSERTS, SqlValue[][]> = { receipts: [], facts: [], details: [], origins: [] };
  /** By machine, the receipts that it has forgotten. */
  readonly erased = new Map<string, Range[]>();
  lastId: number;
  /** After a fork, one sequence has several receipts. The latest to arrive is last. */
  readonly #known = new Map<string, Known[]>();

  constructor(lastId: number, known: Known[]) {
    this.lastId = lastId;
    for (const one of known) this.#at(one.machine, one.sequence).push(one);
  }

  /** One that is there already can only bring the details that it lacked. */
  add(waiting: Waiting): void {
    const { machine, received, excerpt } = waiting;
    const { sequence, time: signed } = received;
    const { text, lack = null } = detailsOf(received, excerpt);
    const hash = Number.parseInt(received.hash.slice(-12), 16);
    const same = this.#at(machine, sequence).find((one) => one.hash === hash);
    if (same && (same.lack !== "not forwarded" || lack === same.lack)) return;

    const id = same?.id ?? ++this.lastId;
    const time = Date.parse(excerpt.credentialSubject.action.timestamp);
    this.rows.origins.push([machine, id, sequence, hash, signed, time, lack]);
    if (text !== undefined || lack === "erased") this.rows.details.push([id, text ?? ERASED]);
    if (same) same.lack = lack;
    else {
      this.#at(machine, sequence).push({ machine, sequence, id, hash, lack });
      this.#addReceipt(waiting, id);
    }
  }

  #addReceipt({ machine, excerpt, call, turn }: Waiting, id: number): void {
    const idOf = (sequence: number): number | undefined => this.#at(machine, sequence).at(-1)?.id;
    const { credentialSubject: subject, issuer } = excerpt;
    const runtime = { ...issuer.runtime, recovers: issuer.runtime.recovers?.flatMap((gap) => idOf(gap) ?? []) };
    const chain = { ...subject.chain, sequence: id };
    const renumbered = { ...excerpt, credentialSubject: { ...subject, chain }, issuer: { ...issuer, runtime } };
    this.rows.receipts.push([id, JSON.stringify(renumbered)]);
    this.rows.facts.push([id, ...factsOf(renumbered, { call: call === undefined ? call : (idOf(call) ?? id), turn })]);
    const { channel, erased } = runtime;
    if (channel === "daemon" && erased)
      this.erased.set(machine, merged([...(this.erased.get(machine) ?? []), ...erased]));
  }

  #at(machine: string, sequence: number): Known[] {
    const key = `${sequence} ${machine}`;
    const known = this.#known.get(key) ?? [];
    this.#known.set(key, known);
    return known;
  }
}

export class FleetStoreWriter {
  readonly #database: Database;
  readonly #waiting: Waiting[] = [];
  readonly #positions = new Map<string, Positions>();

  constructor(database: Database) {
    this.#database = database;
  }

  add(machine: string, received: ReceivedReceipt, excerpt: Receipt): void {
    const positions = this.#positions.get(machine) ?? new Positions();
    this.#positions.set(machine, positions);
    this.#waiting.push({ machine, received, excerpt, ...positions.of(excerpt) });
  }

  async flush(): Promise<void> {
    const waiting = this.#waiting.splice(0);
    if (waiting.length === 0) return;
    const run = <Row>(sql: string, rows: unknown[]): Promise<Row[]> => this.#database.all(sql, [JSON.stringify(rows)]);
    const machines = new Set(waiting.map(({ machine }) => machine));
    await run("INSERT OR IGNORE INTO senders (machine) SELECT value FROM json_each(?)", [...machines]);
    const named = waiting.flatMap(({ machine, received, excerpt, call = received.sequence }) =>
      [...new Set([received.sequence, call, ...(excerpt.issuer.runtime.recovers ?? [])])].map((at) => [machine, at]),
    );
    const { last = 0 } = (await this.#database.first<{ last: number }>("SELECT last FROM numbering")) ?? {};
    const batch = new Batch(last, await run<Known>(LOOK_UP, named));
    for (const one of waiting) batch.add(one);

    for (const table of ["receipts", "facts", "details", "origins"] as const) {
      await run(`INSERT OR REPLACE INTO ${table} ${INSERTS[table]}`, batch.rows[table]);
    }
    await this.#database.all("UPDATE numbering SET last = ?", [batch.lastId]);
    const erased = [...batch.erased].flatMap(([machine, ranges]) => ranges.map((range) => [machine, ...range]));
    await run(`UPDATE origins SET lack = 'erased' WHERE id IN (${IN_RANGES})`, erased);
    await run(`INSERT OR REPLACE INTO details SELECT id, '${ERASED}' FROM (${IN_RANGES})`, erased);
  }
}
