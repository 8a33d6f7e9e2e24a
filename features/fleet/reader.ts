import { countersOf, isBreak } from "./counts.ts";
import { FLEET } from "./limits.ts";
import { type Machine, newMachine } from "./machine.ts";
import { type Message, unpack } from "./message.ts";
import { type Count, hourOf, type ReaderState, type StreamPosition } from "./sql/reader-state.ts";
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

/** Verifies and counts messages, and saves what it has found. */
export class Reader {
  readonly machines: Map<string, Machine>;
  readonly #state: ReaderState;
  readonly #changed = new Set<Machine>();
  readonly #counts = new Map<string, Count & { hour: number }>();
  #position: StreamPosition | undefined;
  #unsaved = 0;

  constructor(state: ReaderState, machines: Map<string, Machine>) {
    this.#state = state;
    this.machines = machines;
  }

  /** Returns the receipts that are new, and signed by an enrolled machine. */
  async take({ subject, data, sequence, time }: StreamMessage): Promise<ReceivedReceipt[]> {
    const id = machineIdIn(subject);
    const machine = this.machines.get(id) ?? newMachine(id);
    this.machines.set(id, machine);
    this.#changed.add(machine);
    machine.firstMessage ??= sequence;
    let taken: ReceivedReceipt[] = [];
    if (machine.name !== undefined && sequence > machine.lastMessage) {
      taken = await this.#read(machine, data, Date.parse(time));
      machine.lastMessage = sequence;
    }
    this.#position = { sequence, time };
    this.#unsaved += 1 + taken.length;
    if (this.#unsaved >= FLEET.savedEvery) await this.save();
    return taken;
  }

  /** Forgets where it was in the stream, but not what it has verified. */
  startOver(): void {
    for (const machine of this.machines.values()) {
      this.#changed.add(Object.assign(machine, { firstMessage: undefined, lastMessage: 0 }));
    }
    this.#position = { sequence: 0, time: "" };
  }

  async save(): Promise<void> {
    await this.#state.addCounts([...this.#counts.values()]);
    await this.#state.save(this.#changed, this.#position);
    this.#counts.clear();
    this.#changed.clear();
    this.#unsaved = 0;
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
      if (received && run.known.has(received.hash)) machine.duplicates += 1;
      else if (received && takeReceipt(machine, received)) {
        run.known.add(received.hash);
        run.added.push(received.hash);
        taken.push(received);
      } else machine.rejected += 1;
    }
    keepRun();
    return taken;
  }

  #count(machine: Machine, { parsed, sequence, time }: ReceivedReceipt): void {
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
