import { randomUUID } from "node:crypto";
import { Connection } from "./connection.ts";
import { EmitError, messageOf } from "./errors.ts";
import type { Acknowledgement, Prompt, Reply, ToolCall } from "./events.ts";
import { type GapNote, writeGapNote } from "./gap-journal.ts";
import { defaultHome, type Paths, pathsOf } from "./paths.ts";

export interface ConnectOptions {
  /** Default: `RECEIPTS_HOME`, else `receipts` in the user's data folder. */
  home?: string;
  /** How long `emit` waits for its receipt. Default: 10 seconds, and half a second for each megabyte in flight. */
  timeoutMs?: number;
  /** Note each event that could not be recorded in the gap journal, so that the chain shows it. `emit` still rejects. */
  journal?: boolean;
}

const OPTIONS: string[] = ["home", "timeoutMs", "journal"] satisfies (keyof ConnectOptions)[];

function serialise(event: Partial<ToolCall>): string | EmitError {
  try {
    return JSON.stringify(event.error instanceof Error ? { ...event, error: event.error.message } : event);
  } catch (cause) {
    return new EmitError("invalid", `The event can't be written as JSON: ${messageOf(cause)}`, { cause });
  }
}

function nameOrEmpty(value: unknown): string {
  return typeof value === "string" ? value : "";
}

function noteOn(id: string, call: Partial<ToolCall & Prompt & Reply> | undefined): Omit<GapNote, "cause"> {
  return {
    id,
    time: new Date().toISOString(),
    channel: "sdk",
    session: nameOrEmpty(call?.sessionId),
    event: call?.prompt !== undefined ? "prompt" : call?.reply !== undefined ? "reply" : "call",
    tool: nameOrEmpty(call?.tool),
    calls: typeof call?.callId === "string" ? [call.callId] : [],
  };
}

function parseAcknowledgement(reply: Buffer): Acknowledgement {
  return JSON.parse(reply.toString());
}

export class Emitter {
  readonly #paths: Paths;
  readonly #options: ConnectOptions;
  #connection: Connection;
  #reconnecting: Promise<Connection> | undefined;
  #closed = false;

  constructor(paths: Paths, connection: Connection, options: ConnectOptions) {
    this.#paths = paths;
    this.#connection = connection;
    this.#options = options;
  }

  /** Resolves once the event's receipt is on disk. Anything else rejects with an `EmitError`. */
  emit(event: ToolCall | Prompt | Reply): Promise<Acknowledgement> {
    if (this.#closed) return Promise.reject(new EmitError("invalid", "The emitter is closed. Connect again."));
    const id = randomUUID();
    const reply = this.#send(id, event);
    if (!this.#options.journal) return reply.then(parseAcknowledgement);
    const note = noteOn(id, event);
    return reply.then(parseAcknowledgement, (error: EmitError) => this.#noteGap(note, error));
  }

  /** Waits for the events in flight, then hangs up. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled([this.#reconnecting]);
    await this.#connection.close();
  }

  /** It holds on to nothing of the event, so that many in flight cost little. */
  #send(id: string, event: Partial<ToolCall>): Promise<Buffer> {
    const json = serialise(event);
    if (json instanceof EmitError) return Promise.reject(json);
    const request = (connection: Connection): Promise<Buffer> =>
      connection.request("sdk", json, { id, timeoutMs: this.#options.timeoutMs });
    return this.#connection.isOpen && !this.#reconnecting ? request(this.#connection) : this.#reconnect().then(request);
  }

  #reconnect(): Promise<Connection> {
    this.#reconnecting ??= Connection.open(this.#paths.emitSocket)
      .then((connection) => (this.#connection = connection))
      .finally(() => (this.#reconnecting = undefined));
    return this.#reconnecting;
  }

  #noteGap(note: Omit<GapNote, "cause">, error: EmitError): never {
    try {
      writeGapNote(this.#paths.gaps, { ...note, cause: error.reason });
    } catch (cause) {
      error.message += ` The gap could not be noted either: ${messageOf(cause)}`;
    }
    throw error;
  }
}

/** Rejects with an `EmitError` when no daemon answers. Later, the emitter follows the daemon across restarts. */
export async function connect(options: ConnectOptions = {}): Promise<Emitter> {
  const { timeoutMs = 1 } = options;
  const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
  if (unknown !== undefined)
    throw new EmitError("invalid", `"${unknown}" is no option. They are ${OPTIONS.join(", ")}.`);
  if (!(timeoutMs > 0 && timeoutMs < 2 ** 31)) {
    throw new EmitError("invalid", "timeoutMs must be a positive number of milliseconds, below 2^31.");
  }
  const paths = pathsOf(options.home ?? defaultHome());
  return new Emitter(paths, await Connection.open(paths.emitSocket), options);
}
