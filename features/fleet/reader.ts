import { countersOf } from "./counts.ts";
import { excerptOf } from "./excerpt.ts";
import { FLEET } from "./limits.ts";
import { type Machine, newMachine } from "./machine.ts";
import { type Message, unpack } from "./message.ts";
import { type Count, hourOf, type ReaderState, type StreamPosition } from "./sql/reader-state.ts";
import { noteStanding } from "./standing.ts";
import { enrolIfVouchedFor } from "./teams.ts";
import { noteHeard, type ReceivedReceipt, receiptIn, takeCheckpoint, takeReceipt } from "./verifier.ts";

/** A message as the stream holds it. Anyone who may publish can have written any part of it. */
export interface StreamMessage extends StreamPosition {
  subject: string;
  data: Uint8Array;
}

/** Every subject that can't be a machine's is counted under this one id. */
const NO_MACHINE = "(other subjects)";

function machineIdIn(subject: string): string {
  const id = subject.slice(FLEET.subjectPrefix.length);
  return /^z[1-9A-HJ-NP-Za-km-z]{47}$/.test(id) ? id : NO_MACHINE;
}

/** The whole receipts that a message holds or completes. A machine that was cut off begins its parts again. */
function linesOf(machine: Machine, { part, lines }: Message): string[] {
  const earlier = machine.partial ?? "";
  machine.partial = undefined;
  if (!part) return lines;
  const text = (part.offset === 0 ? "" : earlier) + lines.join("");
  if (part.isLast) return [Buffer.from(text, "base64").toString()];
  if (text.length <= 2 * FLEET.messageBytes) machine.partial = text;
  return [];
}

/** Once its hash is dropped, a receipt counts as seen if it lies in a known piece and is as old as those were. */
function wasTrimmed({ trimmed, pieces }: Machine, { sequence, time }: ReceivedReceipt): boolean {
  if (!trimmed || sequence > trimmed.sequence || time > trimmed.time) return false;
  return pieces.some(({ first, last }) => first <= sequence && sequence <= last);
}

/** Verifies and counts messages, and saves what it has found. */
export class Reader {
  readonly machines: Map<string, Machine>;
  readonly #state: ReaderState;
  readonly #changed = new Set<Machine>();
  readonly #counts = new Map<string, Count & { hour: number }>();
  #position: StreamPosition | undefined;
  /** Machines that were enrolled by a vouch after their first message. They are read in another pass, from there. */
  readonly #postponed = new Set<Machine>();
  #unsaved = 0;
  readonly #fillsStore: boolean;

  constructor(state: ReaderState, machines: Map<string, Machine>, { fillsStore = true } = {}) {
    this.#state = state;
    this.#fillsStore = fillsStore;
    this.machines = machines;
  }

  /** Returns the receipts that are new, and signed by an enrolled machine. */
  async take({ subject, data, sequence, time }: StreamMessage): Promise<ReceivedReceipt[]> {
    const id = machineIdIn(subject);
    const machine = this.machines.get(id) ?? newMachine(id);
    this.machines.set(id, machine);
    this.#changed.add(machine);
    machine.firstMessage ??= sequence;
    if (machine.name === undefined && !machine.wasRemoved && id !== NO_MACHINE)
      this.#lookForVouch(machine, data, sequence);
    let taken: ReceivedReceipt[] = [];
    if (machine.name !== undefined && !this.#postponed.has(machine) && sequence > machine.lastMessage) {
      taken = await this.#read(machine, data, Date.parse(time));
      machine.lastMessage = sequence;
    }
    this.#position = { sequence, time };
    this.#unsaved += 1;
    if (this.#unsaved >= FLEET.savedEvery) await this.save();
    return taken;
  }

  /** Saves. Returns whether the stream has to be read again, from the saved position. */
  async endPass(): Promise<boolean> {
    await this.save();
    const isAnotherDue = this.#postponed.size > 0;
    this.#postponed.clear();
    this.#position = undefined;
    return isAnotherDue;
  }

  async save(): Promise<void> {
    await this.#state.addCounts([...this.#counts.values()]);
    const back = Math.min(...[...this.#postponed].map(({ firstMessage = 1 }) => firstMessage - 1));
    await this.#state.save(this.#changed, Number.isFinite(back) ? { sequence: back, time: "" } : this.#position);
    this.#counts.clear();
    this.#changed.clear();
    this.#unsaved = 0;
  }

  #lookForVouch(machine: Machine, data: Uint8Array, sequence: number): void {
    const message = unpack(data);
    const team = message && enrolIfVouchedFor(machine, linesOf(machine, message), this.machines);
    if (!team) return;
    this.#changed.add(team);
    if (machine.firstMessage !== sequence) this.#postponed.add(machine);
  }

  async #read(machine: Machine, data: Uint8Array, storedAt: number): Promise<ReceivedReceipt[]> {
    const message = unpack(data);
    if (!message) {
      machine.rejected += 1;
      return [];
    }
    const taken = await this.#takeLines(machine, linesOf(machine, message));
    for (const received of taken) {
      noteHeard(machine, received.time, storedAt);
      this.#count(machine, received);
    }
    if (message.checkpoint !== undefined && !takeCheckpoint(machine, message, storedAt)) machine.rejected += 1;
    return taken;
  }

  async #takeLines(machine: Machine, lines: string[]): Promise<ReceivedReceipt[]> {
    const taken: ReceivedReceipt[] = [];
    // Receipts are looked up and remembered in runs. A sound message is one run.
    let run = { first: 0, last: 0, known: new Set<string>(), added: new Array<string>() };
    const keepRun = (): void => {
      if (run.added.length > 0) this.#state.addRun(machine.id, run.first, run.added);
    };
    for (const line of lines) {
      const received = receiptIn(line, machine.id);
      if (received && (received.sequence < run.first || received.sequence > run.last)) {
        keepRun();
        const [first, last] = [received.sequence, received.sequence + lines.length - 1];
        const isBeyondAll = machine.pieces.every((piece) => piece.last < first);
        const known = isBeyondAll ? new Set<string>() : await this.#state.hashesBetween(machine.id, first, last);
        run = { first, last, known, added: [] };
      }
      if (received && wasTrimmed(machine, received)) machine.duplicates += 1;
      else if (received && run.known.has(received.hash)) {
        machine.duplicates += 1;
        this.#keep(machine, received);
      } else if (received && takeReceipt(machine, received)) {
        run.known.add(received.hash);
        run.added.push(received.hash);
        taken.push(received);
        this.#keep(machine, received);
      } else machine.rejected += 1;
    }
    keepRun();
    return taken;
  }

  /** A duplicate too: it may bring details, or have been read first by a release that kept less. */
  #keep(machine: Machine, received: ReceivedReceipt): void {
    const excerpt = excerptOf(received);
    noteStanding(machine, received, excerpt);
    if (this.#fillsStore) this.#state.writer.add(machine.id, received, excerpt);
    // By size too, since they wait in memory.
    this.#unsaved += Math.ceil((received.body.length + (received.details?.length ?? 0)) / FLEET.usualReceiptBytes);
  }

  #count(machine: Machine, { parsed, time }: ReceivedReceipt): void {
    const hour = hourOf(time);
    for (const name of countersOf(machine, parsed)) {
      const key = `${hour} ${machine.id} ${name}`;
      const counter = this.#counts.get(key) ?? { hour, machine: machine.id, name, count: 0 };
      counter.count += 1;
      this.#counts.set(key, counter);
    }
  }
}
