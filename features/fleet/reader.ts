import { countersOf, isBreak } from "./counts.ts";
import { type Arrival, arrivalIn, hear, takeEnding, takeReceipt } from "./follow.ts";
import { FLEET } from "./limits.ts";
import { type Machine, newMachine } from "./machine.ts";
import { unpack } from "./message.ts";
import { type Count, type FleetLedger, hourOf, type Place } from "./sql/ledger.ts";

/** A message as the stream holds it. Anyone who may publish can have written any part of it. */
export interface Delivery extends Place {
  subject: string;
  data: Uint8Array;
}

/** Every subject that can't be a machine's is counted under this one id. */
const NO_MACHINE = "(other subjects)";

function machineIdIn(subject: string): string {
  const id = subject.slice(FLEET.subjectPrefix.length);
  return /^z[1-9A-HJ-NP-Za-km-z]{47}$/.test(id) ? id : NO_MACHINE;
}

/** Verifies and counts messages into a ledger. */
export class Reader {
  readonly machines: Map<string, Machine>;
  readonly #ledger: FleetLedger;
  readonly #changed = new Set<Machine>();
  readonly #counts = new Map<string, Count & { hour: number }>();
  #place: Place | undefined;
  #unsaved = 0;

  constructor(ledger: FleetLedger, machines: Map<string, Machine>) {
    this.#ledger = ledger;
    this.machines = machines;
  }

  /** Returns the receipts that are new, and signed by an enrolled machine. */
  async take({ subject, data, sequence, time }: Delivery): Promise<Arrival[]> {
    const id = machineIdIn(subject);
    const machine = this.machines.get(id) ?? newMachine(id);
    this.machines.set(id, machine);
    this.#changed.add(machine);
    machine.firstMessage ??= sequence;
    let taken: Arrival[] = [];
    if (machine.name !== undefined && sequence > machine.lastMessage) {
      taken = await this.#read(machine, data, Date.parse(time));
      machine.lastMessage = sequence;
    }
    this.#place = { sequence, time };
    this.#unsaved += 1 + taken.length;
    if (this.#unsaved >= FLEET.savedEvery) await this.save();
    return taken;
  }

  /** Forgets where it was in the stream, but not what it has verified. */
  startOver(): void {
    for (const machine of this.machines.values()) {
      this.#changed.add(Object.assign(machine, { firstMessage: undefined, lastMessage: 0 }));
    }
    this.#place = { sequence: 0, time: "" };
  }

  async save(): Promise<void> {
    await this.#ledger.addCounts([...this.#counts.values()]);
    await this.#ledger.save(this.#changed, this.#place);
    this.#counts.clear();
    this.#changed.clear();
    this.#unsaved = 0;
  }

  async #read(machine: Machine, data: Uint8Array, storedAt: number): Promise<Arrival[]> {
    const message = unpack(data);
    if (!message) {
      machine.rejected += 1;
      return [];
    }
    const taken = await this.#takeLines(machine, message.lines);
    for (const arrival of taken) {
      hear(machine, arrival.time, storedAt);
      this.#count(machine, arrival);
    }
    if (message.checkpoint !== undefined && !takeEnding(machine, message, storedAt)) machine.rejected += 1;
    return taken;
  }

  async #takeLines(machine: Machine, lines: string[]): Promise<Arrival[]> {
    const taken: Arrival[] = [];
    // Receipts are looked up and remembered in runs. A sound message is one run.
    let run = { first: 0, last: 0, known: new Set<string>(), added: new Array<string>() };
    const keepRun = (): void => {
      if (run.added.length > 0) this.#ledger.addRun(machine.id, run.first, run.added);
    };
    for (const line of lines) {
      const arrival = arrivalIn(line, machine.id);
      if (arrival && (arrival.sequence < run.first || arrival.sequence > run.last)) {
        keepRun();
        const [first, last] = [arrival.sequence, arrival.sequence + lines.length - 1];
        const isBeyondAll = machine.pieces.every((piece) => piece.last < first);
        const known = isBeyondAll ? new Set<string>() : await this.#ledger.hashesBetween(machine.id, first, last);
        run = { first, last, known, added: [] };
      }
      if (arrival && run.known.has(arrival.hash)) machine.duplicates += 1;
      else if (arrival && takeReceipt(machine, arrival)) {
        run.known.add(arrival.hash);
        run.added.push(arrival.hash);
        taken.push(arrival);
      } else machine.rejected += 1;
    }
    keepRun();
    return taken;
  }

  #count(machine: Machine, { parsed, sequence, time }: Arrival): void {
    if (isBreak(parsed) && machine.breaks.length < FLEET.pieces) machine.breaks.push(sequence);
    const hour = hourOf(time);
    for (const name of countersOf(machine, parsed)) {
      const key = `${hour} ${machine.id} ${name}`;
      const counter = this.#counts.get(key) ?? { hour, machine: machine.id, name, count: 0 };
      counter.count += 1;
      this.#counts.set(key, counter);
    }
  }
}
