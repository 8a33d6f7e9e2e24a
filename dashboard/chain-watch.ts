import { type ChildProcess, fork } from "node:child_process";
import { builtFile } from "../common/package.ts";
import type { ChainCheck } from "../features/verify/index.ts";
import type { CheckerMessage } from "./checker.ts";
import { DASHBOARD_LIMITS } from "./limits.ts";

export interface ChainState {
  /** The last check that ended, with when it began in milliseconds since 1970. */
  last?: { at: number; result?: ChainCheck; error?: string };
  /** How many receipts the check under way has read. */
  progress?: number;
}

const isSmall = (receipts: number): boolean => receipts <= DASHBOARD_LIMITS.fullyVerifiedReceipts;

/** Checks the chain in the background, again and again for as long as someone asks how it stands. */
export class ChainWatch {
  readonly #home: string;
  #state: ChainState = {};
  #checker: ChildProcess | undefined;
  #dueAt: number | undefined;

  constructor(home: string) {
    this.#home = home;
  }

  stateAt(receipts: number): ChainState {
    // The first page has the disk to itself.
    this.#dueAt ??= Date.now() + (isSmall(receipts) ? 0 : DASHBOARD_LIMITS.firstCheckDelayMs);
    if (!this.#checker && Date.now() >= this.#dueAt) this.#start(receipts);
    return this.#state;
  }

  /** For a flaw that a check of some receipts has found. Only a check that begins later can clear it. */
  noteFlaw(result: ChainCheck): void {
    this.#state.last = { at: Date.now(), result };
  }

  checkAgain(): void {
    this.#dueAt = 0;
  }

  close(): void {
    this.#checker?.kill();
  }

  #start(receipts: number): void {
    const depth = isSmall(receipts) ? "full" : "hashes";
    const at = Date.now();
    let last: ChainState["last"] = { at, error: "The check ended before it had a result." };
    this.#state.progress = 0;
    this.#checker = fork(builtFile("dashboard/checker.js"), [this.#home, depth], { execArgv: [] })
      .on("message", (message: CheckerMessage) => {
        if ("done" in message) this.#state.progress = message.done;
        else last = { at, ...message };
      })
      .on("error", ({ message }) => (last = { at, error: message }))
      .on("close", () => {
        const known = this.#state.last;
        this.#state = { last: known && known.at > at ? known : last };
        this.#checker = undefined;
        this.#dueAt = Date.now() + (Date.now() - at) * DASHBOARD_LIMITS.checkRest;
      });
  }
}
