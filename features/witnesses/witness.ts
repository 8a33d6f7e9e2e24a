import { setTimeout as sleep } from "node:timers/promises";
import { readIfPresent } from "../../common/files.ts";
import { log } from "../../common/log.ts";
import { replaceFile } from "../../common/replace-file.ts";
import { Throttle } from "../../common/throttle.ts";
import { durableTip } from "../../daemon/chain/durable-tip.ts";
import { ownEvent } from "../../daemon/chain/own-event.ts";
import type { WitnessSettings } from "../../daemon/config/destinations.ts";
import type { Daemon } from "../../daemon/feature.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import { parseCheckpoint } from "../../receipt/checkpoint.ts";
import type { WitnessRefusal } from "../../receipt/types.ts";
import { WITNESS_REFUSAL } from "../../receipt/witnesses.ts";
import { consistencyProof } from "../../store/queries/bundles.ts";
import { cosignedPath } from "./cosigned.ts";
import { addCheckpoint, type WitnessAnswer } from "./protocol.ts";

export type WitnessDaemon = Pick<Daemon, "chain" | "paths" | "pipeline" | "store" | "watchdog">;

const TIMING = {
  /** Receipts that come within this time of each other are cosigned together. */
  gatherMs: 250,
  timeoutMs: 10_000,
  /** The wait after a failure doubles up to this many times the usual one. */
  longestBackOff: 16,
};

const ADVICE: Record<WitnessRefusal["cause"], string> = {
  conflict: "It has seen another history of this chain, so the store was rolled back or rewritten.",
  "unknown-key":
    "It does not know this chain's key. Give its operator the line that `receipts key show --vkey` prints.",
  "bad-cosignature": "Its cosignature does not match its key in config.toml.",
};

/** Has one witness cosign the chain as it grows. Nothing waits for it, and an outage only makes the next step longer. */
export class Witness {
  /** Why the last attempt failed. */
  problem: string | undefined;
  /** The receipt of the stop is the last, so a refusal can no longer be signed. */
  isStopping = false;
  /** How many receipts it has cosigned. */
  size: number;
  readonly #daemon: WitnessDaemon;
  readonly #settings: WitnessSettings;
  readonly #throttle = new Throttle(
    () => this.#attempt(),
    () => this.#delayMs(),
  );
  readonly #closed = new AbortController();
  #failures = 0;
  #attemptedAt = Number.NEGATIVE_INFINITY;
  #refusedFor: WitnessRefusal["cause"] | undefined;

  constructor(daemon: WitnessDaemon, settings: WitnessSettings) {
    this.#daemon = daemon;
    this.#settings = settings;
    this.size = parseCheckpoint(readIfPresent(cosignedPath(daemon.paths, settings.key)) ?? "")?.size ?? 0;
  }

  get name(): string {
    return this.#settings.key.name;
  }

  wake(): void {
    if (!this.#closed.signal.aborted) this.#throttle.ask();
  }

  /** Tries at once, and waits for that no longer than `withinMs`. */
  async catchUp(withinMs: number): Promise<void> {
    this.wake();
    await Promise.race([this.#throttle.flush(), sleep(withinMs, undefined, { ref: false })]);
  }

  close(): void {
    this.#closed.abort();
  }

  #delayMs(): number {
    const usualMs = this.#settings.interval_seconds * 1000;
    const pauseMs = usualMs * Math.min(2 ** Math.max(this.#failures - 1, 0), TIMING.longestBackOff);
    return Math.max(TIMING.gatherMs, this.#attemptedAt + pauseMs - performance.now());
  }

  async #attempt(): Promise<void> {
    if (this.#closed.signal.aborted) return;
    this.#attemptedAt = performance.now();
    const problem = await this.#submit().catch((error) => `It can't be reached: ${messageOf(error.cause ?? error)}`);
    if (problem !== undefined && this.problem === undefined)
      log(`A witness did not cosign. \`receipts daemon status\` says why.`);
    this.problem = problem && `The witness ${this.name} did not cosign. ${problem}`;
    this.#failures = problem === undefined ? 0 : this.#failures + 1;
    if (problem !== undefined) this.wake();
  }

  /** Returns why it refused, if it did. */
  async #submit(): Promise<string | undefined> {
    const { chain, paths, store, watchdog } = this.#daemon;
    const { url, key } = this.#settings;
    const { size, checkpoint } = await durableTip(chain);
    const signal = AbortSignal.any([this.#closed.signal, AbortSignal.timeout(TIMING.timeoutMs)]);
    const from = async (oldSize: number): Promise<WitnessAnswer> =>
      oldSize > size
        ? { kind: "refused", cause: "conflict" }
        : addCheckpoint(url, key, { oldSize, checkpoint, proof: await consistencyProof(store, oldSize, size) }, signal);
    const first = await from(this.size);
    const answer = first.kind === "retry" ? await from(first.size) : first;
    if (answer.kind === "retry") throw new Error("Its size keeps changing.");
    if (answer.kind === "refused") return this.#noteRefusal(answer.cause);
    watchdog.check();
    await replaceFile(cosignedPath(paths, key), answer.text, 0o644);
    [this.size, this.#refusedFor] = [size, undefined];
    return undefined;
  }

  /** Each kind of refusal gets one receipt, however long it lasts. `receipts watch` tells of it. */
  async #noteRefusal(cause: WitnessRefusal["cause"]): Promise<string> {
    if (cause !== this.#refusedFor && !this.isStopping) {
      const facts = { witness: { cause, name: this.name } };
      await this.#daemon.pipeline.record(ownEvent(WITNESS_REFUSAL, { status: "failure", facts }));
    }
    this.#refusedFor = cause;
    return ADVICE[cause];
  }
}
