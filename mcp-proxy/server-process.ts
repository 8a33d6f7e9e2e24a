import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { codeOf } from "../emitter-sdk/errors.ts";
import { PROXY_LIMITS } from "./limits.ts";
import type { Watchdog } from "./watchdog.ts";

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

/** As a shell reports them. */
const START_FAULTS = new Map([
  ["ENOENT", { advice: "it was not found. Check the command, and the PATH that the client gives it", exitCode: 127 }],
  ["EACCES", { advice: "it is not an executable file. Check its path and its mode", exitCode: 126 }],
]);

export class StartError extends Error {
  readonly exitCode: number;

  constructor(program: string, cause: unknown) {
    const fault = START_FAULTS.get(codeOf(cause) ?? "");
    super(`The MCP server ${program} can't be started: ${fault?.advice ?? codeOf(cause)}.`, { cause });
    this.exitCode = fault?.exitCode ?? 126;
  }
}

/** The server, in a process group of its own, so that ending it also ends what `npx` or a shell has started. */
export class ServerProcess {
  readonly child: ChildProcessWithoutNullStreams;
  readonly exited: Promise<Exit>;
  readonly #group: number;
  readonly #watchdog: Watchdog;
  #killTimer: NodeJS.Timeout | undefined;
  #isReleased = false;

  static async start([program, ...words]: [string, ...string[]], watchdog: Watchdog): Promise<ServerProcess> {
    try {
      const child = spawn(program, words, { detached: true });
      if (child.pid === undefined) throw (await once(child, "error"))[0];
      return new ServerProcess(child, child.pid, watchdog);
    } catch (error) {
      throw new StartError(program, error);
    }
  }

  private constructor(child: ChildProcessWithoutNullStreams, group: number, watchdog: Watchdog) {
    this.child = child;
    this.exited = new Promise((resolve) => child.on("exit", (code, signal) => resolve({ code, signal })));
    this.#group = group;
    this.#watchdog = watchdog;
    watchdog.watch(group);
  }

  /** SIGTERM, and SIGKILL if that is not enough. */
  terminate(): void {
    if (this.#killTimer) return;
    this.#signalGroup("SIGTERM");
    this.killSoon();
  }

  killSoon(): void {
    this.#killTimer ??= setTimeout(() => this.#signalGroup("SIGKILL"), PROXY_LIMITS.killAfterMs);
  }

  /** What a server that ended by itself has left running is its own affair. */
  release(): void {
    if (this.#killTimer) this.#signalGroup("SIGKILL");
    this.#isReleased = true;
    this.#watchdog.watch(0);
  }

  #signalGroup(signal: NodeJS.Signals): void {
    try {
      if (!this.#isReleased) process.kill(-this.#group, signal);
    } catch {
      // The group is empty already.
    }
  }
}
