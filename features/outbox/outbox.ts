// What sends the chain elsewhere. The chain itself is the queue, so recording never waits and an outage loses nothing.
import { isDeepStrictEqual } from "node:util";
import { log, logFault } from "../../common/log.ts";
import { poll } from "../../common/poll.ts";
import { Throttle } from "../../common/throttle.ts";
import type { Config } from "../../daemon/config/schema.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { counted } from "../../receipt/text.ts";
import { Cursor, type Section } from "./cursor.ts";
import { OUTBOX } from "./limits.ts";

export type OutboxDaemon = Pick<Daemon, "chain" | "config" | "paths">;

export interface Sender {
  /** Sends all that is durable and not sent yet, and moves the cursor. Never runs twice at a time. */
  deliver(): Promise<void>;
  /** Lets go of its connections and timers, and makes a delivery that is under way end early. */
  close(): Promise<void>;
  status(): JsonObject;
}

interface Destination<Name extends Section> {
  /** It also names the destination's members of `daemon status`. */
  section: Name;
  /** Whether it gets what was recorded before it was configured. */
  getsHistory: boolean;
  /** Loads the libraries. `wake` asks for a delivery although nothing was recorded. */
  open(settings: NonNullable<Config[Name]>, cursor: Cursor, wake: () => void): Promise<Sender>;
}

/** The destination has asked for a pause before the next attempt. */
export class RetryLater extends Error {
  readonly afterMs: number;

  constructor(message: string, afterMs: number) {
    super(message);
    this.afterMs = afterMs;
  }
}

/** Runs a destination's sender after each commit, retries it, and replaces it when its settings change. */
export class Outbox<Name extends Section> {
  readonly #daemon: OutboxDaemon;
  readonly #destination: Destination<Name>;
  readonly #cursor: Cursor;
  readonly #saving = new Throttle(
    () => this.#cursor.save().catch(this.#logCursorFault),
    () => OUTBOX.saveCursorMs,
  );
  #settings: Config[Name] | undefined;
  #sender: Sender | undefined;
  #timer: NodeJS.Timeout | undefined;
  #running: Promise<void> | undefined;
  #isDue = false;
  #isClosing = false;
  #stopBegan: number | undefined;
  /** The attempts that have failed in a row, why the last one did, and until when the destination wants none. */
  #failure: { count: number; message: string; pausedUntil: number } | undefined;

  static async start<Name extends Section>(
    daemon: OutboxDaemon,
    destination: Destination<Name>,
  ): Promise<Outbox<Name>> {
    const outbox = new Outbox(daemon, destination);
    const settings = (): Config[Name] => daemon.config.current[destination.section];
    daemon.chain.on("commit", outbox.wake);
    daemon.config.on("change", () => {
      if (!isDeepStrictEqual(settings(), outbox.#settings)) void outbox.#configure(settings());
    });
    await outbox.#configure(settings());
    return outbox;
  }

  private constructor(daemon: OutboxDaemon, destination: Destination<Name>) {
    this.#daemon = daemon;
    this.#destination = destination;
    this.#cursor = new Cursor(daemon.paths, destination.section);
  }

  /** Asks for a delivery, even if nothing was recorded. */
  readonly wake = (): void => {
    this.#isDue = this.#settings !== undefined;
    this.#schedule();
  };

  readonly feature: Feature = {
    status: () => this.#status(),
    drain: () => void (this.#stopBegan = performance.now()),
    close: async () => {
      this.#isClosing = true;
      clearTimeout(this.#timer);
      if (this.#settings === undefined) return;
      await this.#deliverLast();
      this.#replaceSettings(undefined);
      this.#saving.ask();
      await this.#saving.flush();
    },
  };

  readonly #logCursorFault = (error: unknown): void =>
    logFault(`Saving the cursor of [${this.#destination.section}]`, error);

  get #undelivered(): number {
    return this.#daemon.chain.durableSize - this.#cursor.sequence;
  }

  #status(): JsonObject {
    if (this.#settings === undefined) return {};
    const { section } = this.#destination;
    const undelivered = this.#undelivered;
    const problem = `Sending for [${section}] failed, and is being retried, with ${counted(undelivered, "receipt")} waiting.`;
    return {
      [section]: { ...this.#sender?.status(), undelivered },
      [`${section}Problem`]: this.#failure && `${problem} ${this.#failure.message}`,
    };
  }

  async #configure(settings: Config[Name]): Promise<void> {
    const wasConfigured = this.#settings !== undefined;
    const { durableSize: size } = this.#daemon.chain;
    this.#replaceSettings(settings);
    if (settings === undefined) await this.#cursor.end().catch(this.#logCursorFault);
    else if (!wasConfigured)
      await this.#cursor.begin(this.#destination.getsHistory ? 0 : size, size).catch(this.#logCursorFault);
  }

  #replaceSettings(settings: Config[Name] | undefined): void {
    void this.#sender?.close();
    clearTimeout(this.#timer);
    this.#sender = this.#timer = this.#failure = undefined;
    this.#settings = settings;
    this.wake();
  }

  #schedule(): void {
    if (!this.#isDue || this.#timer || this.#running || this.#isClosing) return;
    this.#timer = setTimeout(() => this.#run(), this.#delayMs());
  }

  #delayMs(): number {
    if (!this.#failure) return OUTBOX.gatherMs;
    const backOffMs = Math.min(OUTBOX.firstRetryMs * 2 ** this.#failure.count, OUTBOX.longestRetryMs);
    // The jitter keeps a whole fleet from coming back in the same second.
    return Math.max(backOffMs * (0.5 + Math.random() / 2), this.#failure.pausedUntil - performance.now());
  }

  #run(): void {
    this.#timer = undefined;
    this.#running = this.#deliver().then(() => {
      this.#running = undefined;
      this.#schedule();
    });
  }

  async #deliver(): Promise<void> {
    const settings = this.#settings;
    const { section } = this.#destination;
    this.#isDue = false;
    if (settings === undefined) return;
    try {
      const sender = this.#sender ?? (await this.#destination.open(settings, this.#cursor, this.wake));
      if (settings !== this.#settings) return await sender.close();
      this.#sender = sender;
      await sender.deliver();
      if (this.#failure) log(`Sending for [${section}] works again.`);
      this.#failure = undefined;
      this.#saving.ask();
    } catch (error) {
      if (settings !== this.#settings) return;
      if (!this.#failure) log(`Sending for [${section}] failed. \`receipts daemon status\` says why.`);
      const pausedUntil =
        error instanceof RetryLater ? performance.now() + Math.min(error.afterMs, OUTBOX.longestPauseMs) : 0;
      this.#failure = { count: (this.#failure?.count ?? 0) + 1, message: messageOf(error), pausedUntil };
      this.#isDue = true;
    }
  }

  /** Waits while a destination takes receipts or may yet, but not for one that fails and shows no sign of being back. */
  async #deliverLast(): Promise<void> {
    const [began, sequence] = [performance.now(), this.#cursor.sequence];
    const deadline = Math.max((this.#stopBegan ?? began) + OUTBOX.stopWaitMs, began + OUTBOX.lastTryMs);
    // A second attempt, since the first may only find that an old connection has broken.
    let attemptsLeft = 2;
    const isOver = (): boolean => {
      const now = performance.now();
      const pausedUntil = this.#failure?.pausedUntil ?? 0;
      if (this.#running) {
        const isStuck = this.#failure !== undefined && this.#cursor.sequence === sequence;
        return isStuck && now > Math.max(began, pausedUntil) + OUTBOX.lastTryMs;
      }
      if (this.#undelivered === 0 || attemptsLeft === 0 || pausedUntil > deadline) return true;
      if (now < pausedUntil) return false;
      attemptsLeft -= 1;
      this.#run();
      return false;
    };
    await poll(isOver, OUTBOX.stopPollMs, deadline - began);
  }
}
