// Starting, finding and stopping the daemon's process.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, fstatSync, openSync, readFileSync } from "node:fs";
import { CLI_PATH, VERSION } from "../../common/package.ts";
import { poll } from "../../common/poll.ts";
import { Progress } from "../../common/terminal.ts";
import { callOnce } from "../../emitter-sdk/connection.ts";
import { codeOf, EmitError } from "../../emitter-sdk/errors.ts";
import { isSystemHome, type Paths } from "../../emitter-sdk/paths.ts";
import type { DaemonStatus } from "./control.ts";
import { notForThisUser, prepareHome, UPGRADING } from "./home.ts";

const POLL_MS = 15;
const PATIENCE_MS = 60_000;
const COMMAND_TIMEOUT_MS = 30 * 60_000;

function isGone(error: unknown): boolean {
  return error instanceof EmitError && (error.code === "unreachable" || error.reason === "stopping");
}

/** `undefined` where no daemon runs. Rejects if one is there and does not answer. */
export async function daemonStatus(paths: Paths, keep = false): Promise<DaemonStatus | undefined> {
  try {
    return await callOnce<DaemonStatus>(paths.emitSocket, "status", { keep });
  } catch (error) {
    if (isGone(error)) return undefined;
    throw error;
  }
}

function spawnDaemon(paths: Paths): { child: ChildProcess; logged: () => string } {
  prepareHome(paths);
  const log = openSync(paths.log, "a", 0o600);
  const from = fstatSync(log).size;
  // The agent's environment has its API keys, which the daemon has no use for.
  const env = {
    RECEIPTS_HOME: paths.home,
    HOME: process.env.HOME,
    NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
  };
  const child = spawn(process.execPath, [CLI_PATH, "daemon", "run"], {
    cwd: "/",
    env,
    detached: true,
    stdio: ["ignore", log, log],
  });
  child.unref();
  closeSync(log);
  return { child, logged: () => readFileSync(paths.log).subarray(from).toString().trim() };
}

/**
 * Starts the daemon in the background unless one runs, and resolves once it answers. Without `keep`, it is wanted
 * only for a moment.
 */
export async function startDaemon(paths: Paths, keep = true): Promise<{ status: DaemonStatus; started: boolean }> {
  const running = await daemonStatus(paths, keep);
  if (running) return { status: running, started: false };

  const { child, logged } = spawnDaemon(paths);
  const progress = new Progress();
  let [lastLine, since] = ["", performance.now()];
  const look = async (): Promise<DaemonStatus | string | undefined> => {
    const hasEnded = child.exitCode !== null || child.signalCode !== null;
    const status = await daemonStatus(paths, keep);
    if (status) return status;
    const line = logged().split("\n").at(-1) ?? "";
    if (line !== lastLine) [lastLine, since] = [line, performance.now()];
    if (line.includes(UPGRADING)) progress.show(line.slice(line.indexOf(UPGRADING)));
    // Where two were started at once, or the other is upgrading the store, that one is about to answer.
    if (hasEnded && !logged().includes("already running"))
      return logged().replace(/^receipts: /m, "") || "It was killed.";
    const isLate = performance.now() - since > PATIENCE_MS;
    return isLate ? `It did not answer within ${PATIENCE_MS / 1000} seconds. See ${paths.log}.` : undefined;
  };
  const status = await poll(look, POLL_MS).finally(() => progress.clear());
  if (typeof status !== "object") throw new Error(`The daemon did not start. ${status}`);
  return { status, started: status.pid === child.pid };
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Sends a request to the command socket, which only the daemon's own user can reach. */
export async function command<Reply>(paths: Paths, kind: string, value: object = {}): Promise<Reply> {
  try {
    return await callOnce<Reply>(paths.commandSocket, kind, value, { timeoutMs: COMMAND_TIMEOUT_MS });
  } catch (error) {
    if (!(error instanceof EmitError) || codeOf(error.cause) !== "EACCES") throw error;
    throw notForThisUser(paths);
  }
}

/** Resolves once the daemon has drained and ended. False if none was running, or it is in use and so stays. */
export async function stopDaemon(paths: Paths, { unlessInUse = false } = {}): Promise<boolean> {
  const { pid } = await command<{ pid?: number }>(paths, "stop", { unlessInUse }).catch((error) => {
    if (isGone(error)) return { pid: undefined };
    throw error;
  });
  if (pid === undefined) return false;
  const { isLocked } = await import("../server/system.ts");
  if (await poll(() => !isAlive(pid) || !isLocked(paths.lock), POLL_MS, PATIENCE_MS)) return true;
  throw new Error(`The daemon, process ${pid}, is still stopping. See ${paths.log}.`);
}

/**
 * An upgrade of the package leaves the earlier release's daemon running, with its files gone from under it. This
 * starts the present one in its place, the way that setup arranged. A system home has a copy of its own.
 */
export async function replaceIfOutdated(paths: Paths, { version }: DaemonStatus): Promise<void> {
  if (version === VERSION || isSystemHome(paths)) return;
  await stopDaemon(paths);
  const start = existsSync(paths.launcher)
    ? spawn(paths.launcher, ["daemon", "start"], { stdio: "ignore" })
    : undefined;
  if (start) await once(start, "close").catch(() => {});
  await startDaemon(paths);
}

/** Runs `use`, which calls `need` before it asks the daemon. One that had to be started for it is stopped again. */
export async function withDaemonIfNeeded<Result>(
  paths: Paths,
  use: (need: () => Promise<void>) => Promise<Result>,
): Promise<Result> {
  let hasStarted = false;
  try {
    return await use(async () => {
      const { started, status } = await startDaemon(paths, false);
      hasStarted ||= started;
      await replaceIfOutdated(paths, status);
    });
  } finally {
    if (hasStarted) await stopDaemon(paths, { unlessInUse: true });
  }
}

/** Runs `use` with a daemon, since only the daemon signs. */
export function withDaemon<Result>(paths: Paths, use: () => Promise<Result>): Promise<Result> {
  return withDaemonIfNeeded(paths, (need) => need().then(use));
}
