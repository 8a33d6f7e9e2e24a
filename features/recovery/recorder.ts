import { Connection } from "../../emitter-sdk/connection.ts";
import { EmitError } from "../../emitter-sdk/errors.ts";
import { FOUND_AT_ONCE, type Found } from "../../hosts/transcript/adapter.ts";
import type { Database } from "../../store/database.ts";
import type { Added } from "./feature.ts";
import { READING } from "./limits.ts";
import { Planner } from "./plan.ts";
import type { Sized } from "./session-calls.ts";

const TIMEOUT_MS = 10 * 60_000;

/** Each is tried when the daemon refuses the one before as too large or too deep: a call is worth more than its content. */
function* smallerThan(found: Found): Generator<Found> {
  const withoutResult: Found = { ...found, output: undefined, error: undefined, prompt: undefined, incomplete: true };
  yield withoutResult;
  yield { ...withoutResult, input: undefined, cwd: undefined, permissionMode: undefined };
}

/** Compares what was found with the store, in batches, and sends the daemon what seems to be missing. */
export class Recorder {
  readonly added: Added = { calls: 0, endings: 0, gaps: 0, recovered: 0 };
  readonly #planner: Planner;
  readonly #reachDaemon: () => Promise<string>;
  #connection: Connection | undefined;
  #batch: Found[] = [];
  #bytes = 0;
  /** The batch before this one is worked on while this one is read. */
  #underWay: Promise<void> = Promise.resolve();

  /** `reachDaemon` gives the path of its socket, and is asked only once there is something to add. */
  constructor(store: Database, reachDaemon: () => Promise<string>) {
    this.#planner = new Planner(store);
    this.#reachDaemon = reachDaemon;
  }

  async add(all: Sized[]): Promise<void> {
    for (const { found, bytes } of all) {
      this.#batch.push(found);
      this.#bytes += bytes;
      if (this.#batch.length === READING.batchCalls || this.#bytes >= READING.batchBytes) await this.#begin();
    }
  }

  /** Resolves once all that was added is durable. */
  async flush(): Promise<void> {
    await this.#begin();
    await this.#underWay;
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#underWay]);
    await this.#connection?.close();
  }

  async #begin(): Promise<void> {
    await this.#underWay;
    this.#underWay = this.#record(this.#batch);
    this.#underWay.catch(() => {});
    [this.#batch, this.#bytes] = [[], 0];
  }

  async #record(batch: Found[]): Promise<void> {
    const missing = (await this.#planner.dueAmong(batch)).map((due) => due.found);
    while (missing.length > 0) await this.#sendSomehow(missing.splice(0, FOUND_AT_ONCE));
  }

  async #sendSomehow(missing: Found[]): Promise<void> {
    if (await this.#send(missing)) return;
    for (const found of missing) {
      let isSent = await this.#send([found]);
      for (const smaller of smallerThan(found)) isSent ||= await this.#send([smaller]);
      if (!isSent) throw new Error("The daemon refuses a call even without its content. See `receipts doctor`.");
    }
  }

  /** False if the request is past a limit. */
  async #send(found: Found[]): Promise<boolean> {
    this.#connection ??= await Connection.open(await this.#reachDaemon());
    try {
      const added = await this.#connection.call<Added>("transcript", { found }, { timeoutMs: TIMEOUT_MS });
      for (const name of ["calls", "endings", "gaps", "recovered"] as const) this.added[name] += added[name];
      return true;
    } catch (error) {
      if (error instanceof RangeError || (error instanceof EmitError && error.code === "invalid")) return false;
      throw error;
    }
  }
}
