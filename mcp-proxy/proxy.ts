import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { poll } from "../common/poll.ts";
import type { Paths } from "../emitter-sdk/paths.ts";
import { clientSession } from "./client-session.ts";
import { PROXY_LIMITS } from "./limits.ts";
import type { ProxyOptions } from "./options.ts";
import { warn } from "./output.ts";
import { type Enforcement, Relay, type RelaySettings } from "./relay.ts";
import { type Exit, ServerProcess, StartError } from "./server-process.ts";
import { Watchdog } from "./watchdog.ts";

const PASSED_SIGNALS = ["SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"] as const;
const POLL_MS = 5;
const CLIENT_CHECK_MS = 1000;

const waitUntil = (isDone: () => boolean, withinMs: number): Promise<unknown> => poll(isDone, POLL_MS, withinMs);

function exitAs({ code, signal }: Exit): never {
  if (signal === null) process.exit(code ?? 1);
  // Node ignores SIGPIPE, and takes SIGUSR1 as the wish to debug.
  if (signal !== "SIGUSR1") process.removeAllListeners(signal).kill(process.pid, signal);
  process.exit(128 + constants.signals[signal]);
}

/** One server's life: from its start, through the client's leaving, to its last receipt. */
class Proxy {
  readonly #server: ServerProcess;
  readonly #relay: Relay;
  #isClientGone = false;
  #wasTerminated = false;
  #signalledAt = Number.POSITIVE_INFINITY;

  constructor(server: ServerProcess, settings: Omit<RelaySettings, "onClientGone">) {
    this.#server = server;
    for (const signal of PASSED_SIGNALS) process.on(signal, () => this.#pass(signal));
    const onClientGone = (): void => void this.#endServer();
    this.#relay = new Relay(server.child, { ...settings, onClientGone });

    // The end of the input can't be seen behind bytes that the server does not take.
    const client = process.ppid;
    const check = (): unknown => this.#relay.toServer.isFull && process.ppid !== client && onClientGone();
    setInterval(check, CLIENT_CHECK_MS).unref();
  }

  async run(): Promise<Exit> {
    const exit = await this.#server.exited;
    const { stdout, stderr } = this.#server.child;
    const { toClient, errors } = this.#relay;
    await waitUntil(() => stdout.destroyed && stderr.destroyed, PROXY_LIMITS.lingerMs);
    for (const stream of [stdout, stderr]) stream.destroy();
    this.#server.release();

    // A client that has signalled may kill next, which would leave no gap notes.
    const isInAHurry = (): boolean => Date.now() - this.#signalledAt > PROXY_LIMITS.daemonSilenceMs;
    await this.#relay.finish(isInAHurry);
    await waitUntil(() => toClient.unwrittenBytes === 0 || isInAHurry(), PROXY_LIMITS.readingGraceMs);
    await waitUntil(() => toClient.unwrittenBytes + errors.unwrittenBytes === 0, PROXY_LIMITS.lingerMs);
    return exit;
  }

  #pass(signal: NodeJS.Signals): void {
    this.#server.child.kill(signal);
    if (signal === "SIGTERM" || signal === "SIGINT") this.#signalledAt = Math.min(this.#signalledAt, Date.now());
    this.#wasTerminated ||= signal === "SIGTERM";
    if (this.#wasTerminated && this.#isClientGone) this.#server.killSoon();
  }

  /** The server has had the end of its input. It gets time to answer what it was asked, and is then ended. */
  async #endServer(): Promise<void> {
    if (this.#isClientGone) return;
    this.#isClientGone = true;
    if (this.#wasTerminated) this.#server.killSoon();
    const { idleGraceMs, busyGraceMs, readingGraceMs } = PROXY_LIMITS;
    const { toClient } = this.#relay;
    await sleep(idleGraceMs);
    await waitUntil(() => !this.#relay.hasOpenRequests || toClient.isGone, busyGraceMs - idleGraceMs);
    // A server that waits for a slow reader is not hanging.
    let fullAt = Number.NEGATIVE_INFINITY;
    await waitUntil(() => {
      if (toClient.isFull) fullAt = Date.now();
      return Date.now() - fullAt > idleGraceMs;
    }, readingGraceMs);
    this.#server.terminate();
  }
}

/** Runs a server behind the proxy, and ends this process as the server ended. */
export async function runProxy(options: ProxyOptions, paths: Paths, enforcement: Enforcement): Promise<void> {
  const source = { session: clientSession(), name: options.name, cwd: process.cwd() };
  const watchdog = new Watchdog(paths.gaps, source.session);
  try {
    const server = await ServerProcess.start(options.command, watchdog);
    exitAs(await new Proxy(server, { paths, options, source, enforcement, watchdog }).run());
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    warn(error.message);
    process.exitCode = error.exitCode;
  }
}
