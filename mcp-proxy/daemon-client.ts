import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { CLI_PATH } from "../common/package.ts";
import type { Connection } from "../emitter-sdk/connection.ts";
import { LIMITS, timeoutFor } from "../emitter-sdk/limits.ts";
import type { Paths } from "../emitter-sdk/paths.ts";
import { PROXY_LIMITS } from "./limits.ts";

/** Resolves when the daemon is up or won't come up: the next attempt to connect tells which. */
async function startDaemon({ launcher }: Paths): Promise<void> {
  // Someone who only shares a project's servers has never run the setup that writes the launcher.
  const [program, ...words] = existsSync(launcher) ? [launcher] : [process.execPath, CLI_PATH];
  const child = spawn(program, [...words, "daemon", "start", "--unless-stopped"], { detached: true, stdio: "ignore" });
  await once(child, "exit", { signal: AbortSignal.timeout(PROXY_LIMITS.daemonStartMs) }).catch(() => {});
}

/** The connection to the daemon: made when there is something to send, and made again after a restart. */
export class DaemonClient {
  readonly #paths: Paths;
  readonly #mayStart: boolean;
  readonly #onBacklog: (isBehind: boolean) => void;
  /** Loaded while the server starts, since msgpackr would add to the wait for that. */
  readonly #module = import("../emitter-sdk/connection.ts");
  #opening: Promise<Connection> | undefined;
  #connection: Connection | undefined;
  #bytes = 0;
  #requests = 0;
  #heardAt = 0;
  #backlogTimer: NodeJS.Timeout | undefined;
  #failedStarts = 0;
  #nextStartAt = 0;

  /** While `onBacklog` has last said true, the caller takes in nothing new. */
  constructor(paths: Paths, mayStart: boolean, onBacklog: (isBehind: boolean) => void) {
    this.#paths = paths;
    this.#onBacklog = onBacklog;
    this.#mayStart = mayStart;
    // So that the daemon starts while the server does.
    if (mayStart) this.#open().catch(() => {});
  }

  get isIdle(): boolean {
    return this.#requests === 0;
  }

  /** A request is open, and no answer has come for a while. */
  get isSilent(): boolean {
    return this.#silenceMs > PROXY_LIMITS.daemonSilenceMs;
  }

  /** It has been silent for longer than any event may take. */
  get isHung(): boolean {
    return this.#silenceMs > this.#timeoutMs;
  }

  get #silenceMs(): number {
    return this.#requests === 0 ? 0 : performance.now() - this.#heardAt;
  }

  get #timeoutMs(): number {
    return timeoutFor(LIMITS.emitTimeoutMs, this.#bytes);
  }

  /** Requests leave in the order of these calls. Rejects with an `EmitError`. */
  async request(kind: string, payload: Buffer, id?: string): Promise<Buffer> {
    if (this.#requests === 0) this.#heardAt = performance.now();
    this.#count(1, payload.length);
    try {
      const timeoutMs = this.#timeoutMs + this.#requests * PROXY_LIMITS.timeoutMsPerReport;
      const reply = await (await this.#open()).request(kind, payload, { id, timeoutMs });
      this.#heardAt = performance.now();
      return reply;
    } finally {
      this.#count(-1, -payload.length);
    }
  }

  #open(): Promise<Connection> {
    if (this.#connection?.isOpen === false) this.#opening = this.#connection = undefined;
    this.#opening ??= this.#connect();
    return this.#opening;
  }

  async #connect(): Promise<Connection> {
    const { Connection } = await this.#module;
    try {
      this.#connection = await Connection.open(this.#paths.emitSocket).catch(async (error) => {
        if (!this.#mayStart || performance.now() < this.#nextStartAt) throw error;
        await startDaemon(this.#paths);
        const pauseMs = PROXY_LIMITS.firstStartPauseMs * 2 ** this.#failedStarts++;
        this.#nextStartAt = performance.now() + Math.min(pauseMs, PROXY_LIMITS.longestStartPauseMs);
        return Connection.open(this.#paths.emitSocket);
      });
      this.#failedStarts = this.#nextStartAt = 0;
      return this.#connection;
    } catch (error) {
      this.#opening = undefined;
      throw error;
    }
  }

  /** A daemon that is only slower than the calls slows them down, so that none is lost. One that hangs does not. */
  #count(requests: number, bytes: number): void {
    this.#requests += requests;
    this.#bytes += bytes;
    const load = Math.max(this.#bytes / PROXY_LIMITS.backlogBytes, this.#requests / PROXY_LIMITS.backlogReports);
    const wasBehind = this.#backlogTimer !== undefined;
    const isBehind = load > (wasBehind ? 0.5 : 1) && !this.isSilent;
    if (isBehind === wasBehind) return;
    clearInterval(this.#backlogTimer);
    this.#backlogTimer = isBehind ? setInterval(() => this.#count(0, 0), PROXY_LIMITS.resendMs) : undefined;
    this.#onBacklog(isBehind);
  }
}
