import { type ChildProcess, spawn } from "node:child_process";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { codeOf } from "../../emitter-sdk/errors.ts";
import type { JobFacts } from "../../receipt/types.ts";
import { warn } from "../say.ts";

export type Ending = Pick<JobFacts, "exit_code"> & { signal?: NodeJS.Signals };

const CANCELLING: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
/** Without a listener, the first would open Node's debugger on a process that has held the team's key. */
const OTHERS: NodeJS.Signals[] = ["SIGUSR1", "SIGUSR2"];
const FROM_KEYBOARD: NodeJS.Signals[] = ["SIGINT", "SIGQUIT"];
/** GitHub Actions kills a job 2.5 seconds after its second signal, and the evidence must be written by then. */
const LAST_CHANCE_MS = 500;

/** As a shell reports it. */
export function exitCodeOf({ exit_code: code, signal }: Ending): number {
  return signal === undefined ? (code ?? 1) : 128 + constants.signals[signal];
}

/** The job's command. From the moment that this is made, a signal no longer ends our own process. */
export class Command {
  readonly #words: string[];
  /** On a terminal it stays in our process group. Otherwise it gets its own, so that a signal reaches all of it, once. */
  readonly #isOnTerminal = isatty(0);
  readonly #cancellations: NodeJS.Signals[] = [];
  #child: ChildProcess | undefined;

  constructor(words: string[]) {
    this.#words = words;
    for (const signal of CANCELLING) process.on(signal, () => this.#cancel(signal));
    for (const signal of OTHERS) process.on(signal, () => this.#send(signal));
  }

  /** A second signal has come, and a kill may be next. */
  get isUrgent(): boolean {
    return this.#cancellations.length > 1;
  }

  /** Never rejects. */
  async run(env: NodeJS.ProcessEnv, stdin: "inherit" | "ignore"): Promise<Ending> {
    const [signal] = this.#cancellations;
    if (signal) return { signal };
    const [program = "", ...args] = this.#words;
    try {
      const child = spawn(program, args, { env, stdio: [stdin, "inherit", "inherit"], detached: !this.#isOnTerminal });
      this.#child = child;
      return await new Promise<Ending>((resolve, reject) => {
        child.on("exit", (code, cause) => resolve(cause ? { signal: cause } : { exit_code: code ?? 1 }));
        child.on("error", reject);
      });
    } catch (error) {
      const isAbsent = codeOf(error) === "ENOENT";
      warn(`${program} ${isAbsent ? "was not found" : `can't be run (${codeOf(error)})`}.`);
      return { exit_code: isAbsent ? 127 : 126 };
    } finally {
      this.#child = undefined;
    }
  }

  #cancel(signal: NodeJS.Signals): void {
    // The terminal has sent it to the command too, which may take it as no more than a key.
    if (this.#child && this.#isOnTerminal && FROM_KEYBOARD.includes(signal)) return;
    this.#cancellations.push(signal);
    this.#send(signal);
    if (this.isUrgent) setTimeout(() => this.#send("SIGKILL"), LAST_CHANCE_MS).unref();
  }

  #send(signal: NodeJS.Signals): void {
    const pid = this.#child?.pid;
    try {
      if (pid !== undefined) process.kill(this.#isOnTerminal ? pid : -pid, signal);
    } catch {
      // It has just ended.
    }
  }
}
