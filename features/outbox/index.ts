// What sends the chain elsewhere. The chain itself is the queue, so recording never waits and an outage loses nothing.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { log } from "../../common/log.ts";
import type { Config } from "../../daemon/config/schema.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import type { JsonObject } from "../../receipt/json.ts";

const OUTBOX = {
  /** Receipts that come within this time of each other travel together. */
  gatherMs: 250,
  firstRetryMs: 500,
  longestRetryMs: 30_000,
  /** How long a stop waits for the last receipts to go out. */
  farewellMs: 2000,
};

export interface Courier {
  /** Sends all that is durable and not sent yet. Never runs twice at a time. */
  deliver(): Promise<void>;
  /** Lets go of its connections and timers, and makes a delivery that is under way end early. */
  close(): Promise<void>;
  status(): JsonObject;
}

export interface Route<Settings> {
  /** The section of `config.toml`, which also names its members of `daemon status`. */
  section: string;
  settingsOf(config: Config): Settings | undefined;
  /** Loads the libraries. `wake` asks for a delivery although nothing was recorded. */
  open(settings: Settings, wake: () => void): Promise<Courier>;
}

/** Runs a route's courier after each commit, retries it, and replaces it when its settings change. Idle, it has no timer. */
export class Outbox<Settings> {
  readonly #route: Route<Settings>;
  #settings: Settings | undefined;
  #courier: Courier | undefined;
  #timer: NodeJS.Timeout | undefined;
  #running: Promise<void> | undefined;
  #isDue = false;
  #isStopping = false;
  #failures = 0;
  #problem: string | undefined;

  constructor({ chain, config }: Daemon, route: Route<Settings>) {
    this.#route = route;
    this.#settings = route.settingsOf(config.current);
    chain.on("commit", this.wake);
    config.on("change", () => this.#configure(route.settingsOf(config.current)));
    this.wake();
  }

  readonly wake = (): void => {
    this.#isDue = this.#settings !== undefined;
    this.#schedule();
  };

  readonly feature: Feature = {
    status: () => {
      const { section } = this.#route;
      return { [section]: this.#courier?.status(), [`${section}Problem`]: this.#problem };
    },
    close: async () => {
      this.#isStopping = true;
      clearTimeout(this.#timer);
      if (this.#settings === undefined) return;
      const farewell = async (): Promise<void> => {
        await this.#running;
        await this.#deliver();
      };
      await Promise.race([farewell(), sleep(OUTBOX.farewellMs, undefined, { ref: false })]);
      this.#configure(undefined);
    },
  };

  #configure(settings: Settings | undefined): void {
    if (isDeepStrictEqual(settings, this.#settings)) return;
    void this.#courier?.close();
    clearTimeout(this.#timer);
    [this.#settings, this.#courier, this.#timer, this.#problem] = [settings, undefined, undefined, undefined];
    this.#failures = 0;
    this.wake();
  }

  #schedule(): void {
    if (!this.#isDue || this.#timer || this.#running || this.#isStopping) return;
    // The jitter keeps a whole fleet from coming back in the same second.
    const backOff =
      Math.min(OUTBOX.firstRetryMs * 2 ** this.#failures, OUTBOX.longestRetryMs) * (0.5 + Math.random() / 2);
    const run = (): void => {
      this.#timer = undefined;
      this.#running = this.#deliver().then(() => {
        this.#running = undefined;
        this.#schedule();
      });
    };
    this.#timer = setTimeout(run, this.#failures > 0 ? backOff : OUTBOX.gatherMs);
  }

  async #deliver(): Promise<void> {
    const settings = this.#settings;
    const { section } = this.#route;
    if (settings === undefined) return;
    this.#isDue = false;
    try {
      const courier = this.#courier ?? (await this.#route.open(settings, this.wake));
      if (settings !== this.#settings) return await courier.close();
      this.#courier = courier;
      await courier.deliver();
      if (this.#problem !== undefined) log(`Sending for [${section}] works again.`);
      [this.#failures, this.#problem] = [0, undefined];
    } catch (error) {
      if (settings !== this.#settings) return;
      if (this.#problem === undefined) log(`Sending for [${section}] failed. \`receipts daemon status\` says why.`);
      this.#problem = `Sending for [${section}] failed, and is being retried. ${messageOf(error)}`;
      this.#failures += 1;
      this.#isDue = true;
    }
  }
}
