import { Connection } from "../../emitter-sdk/connection.ts";
import { EmitError } from "../../emitter-sdk/errors.ts";
import { FOUND_AT_ONCE, type Found } from "../../hosts/transcript/adapter.ts";
import { type Added, NOTHING_ADDED } from "./added.ts";
import type { Item } from "./item.ts";
import { READING } from "./limits.ts";

const TIMEOUT_MS = 10 * 60_000;

/** Each is tried when the daemon refuses the one before as too large or too deep: a call is worth more than its content. */
function* smallerThan(found: Found): Generator<Found> {
  const withoutResult: Found = { ...found, output: undefined, error: undefined, text: undefined, incomplete: true };
  yield withoutResult;
  yield { ...withoutResult, input: undefined, cwd: undefined };
}

/** Sends the daemon what is due, in order. It signs one request while the next ones are read. */
export class Sender {
  readonly added: Added = { ...NOTHING_ADDED };
  readonly #after: number;
  readonly #reachDaemon: () => Promise<string>;
  #connection: Connection | undefined;
  #batch: Found[] = [];
  #bytes = 0;
  readonly #underWay: Promise<void>[] = [];

  /** `reachDaemon` gives the path of its socket, and is asked only once there is something to add. */
  constructor(chainSize: number, reachDaemon: () => Promise<string>) {
    this.#after = chainSize;
    this.#reachDaemon = reachDaemon;
  }

  async add(items: Item[]): Promise<void> {
    for (const { found, bytes } of items) {
      found.after = this.#after;
      this.#batch.push(found);
      this.#bytes += bytes;
      if (this.#batch.length === FOUND_AT_ONCE || this.#bytes >= READING.requestBytes) await this.#begin();
    }
  }

  /** Resolves once all that was added is durable. */
  async flush(): Promise<void> {
    if (this.#batch.length > 0) await this.#begin();
    await Promise.all(this.#underWay.splice(0));
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#underWay);
    await this.#connection?.close();
  }

  async #begin(): Promise<void> {
    this.#connection ??= await Connection.open(await this.#reachDaemon());
    const sending = this.#sendSomehow(this.#connection, this.#batch);
    sending.catch(() => {});
    this.#underWay.push(sending);
    // A huge one may have to be sent again in parts, which must come before the next.
    const room = this.#bytes > READING.requests * READING.requestBytes ? 0 : READING.requests - 1;
    [this.#batch, this.#bytes] = [[], 0];
    while (this.#underWay.length > room) await this.#underWay.shift();
    // The socket is written to only once this process lets it.
    await new Promise(setImmediate);
  }

  async #sendSomehow(connection: Connection, batch: Found[]): Promise<void> {
    if (await this.#send(connection, batch)) return;
    for (const found of batch) {
      let isSent = await this.#send(connection, [found]);
      for (const smaller of smallerThan(found)) isSent ||= await this.#send(connection, [smaller]);
      if (!isSent) throw new Error("The daemon refuses a call even without its content. See `receipts doctor`.");
    }
  }

  /** False if the request is past a limit. */
  async #send(connection: Connection, found: Found[]): Promise<boolean> {
    try {
      const added = await connection.call<Added>("transcript", { found }, { timeoutMs: TIMEOUT_MS });
      for (const name of Object.keys(NOTHING_ADDED) as (keyof Added)[]) this.added[name] += added[name];
      return true;
    } catch (error) {
      if (error instanceof RangeError || (error instanceof EmitError && error.code === "invalid")) return false;
      throw error;
    }
  }
}
