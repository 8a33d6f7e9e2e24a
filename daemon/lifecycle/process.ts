// Starting, finding and stopping the daemon's process.

import { spawn } from "node:child_process";
import { closeSync, fstatSync, openSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI_PATH } from "../../common/package.ts";
import { callOnce } from "../../emitter-sdk/connection.ts";
import { codeOf, EmitError } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import type { DaemonStatus } from "./control.ts";
import { notForThisUser, prepareHome } from "./home.ts";

const POLL_MS = 15;
const PATIENCE_MS = 60_000;
const COMMAND_TIMEOUT_MS = 30 * 60_000;

function isGone(error: unknown): boolean {
  return error instanceof EmitError && (error.code === "unreachable" || error.reason === "stopping");
}

/** `undefined` where no daemon runs. Rejects if one is there and does not answer. */
export async function daemonStatus(paths: Paths): Promise<DaemonStatus | undefined> {
  try {
    return await callOnce<DaemonStatus>(paths.emitSocket, "status");
  } catch (error) {
    if (isGone(error)) return undefined;
    throw error;
  }
}

/** Starts the daemon in the background unless one runs, and resolves once it answers. */
export async function startDaemon(paths: Paths): Promise<{ status: DaemonStatus; started: boolean }> {
  const running = await daemonStatus(paths);
  if (running) return { status: running, started: false };

  prepareHome(paths);
  const log = openSync(paths.log, "a", 0o600);
  const logged = fstatSync(log).size;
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

  let problem = `It did not answer within ${PATIENCE_MS / 1000} seconds.`;
  for (let deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const hasEnded = child.exitCode !== null || child.signalCode !== null;
    const status = await daemonStatus(paths);
    if (status) return { status, started: status.pid === child.pid };
    if (!hasEnded) continue;
    problem = readFileSync(paths.log)
      .subarray(logged)
      .toString()
      .trim()
      .replace(/^receipts: /, "");
    // Where two were started at once, the other one is about to answer.
    deadline = problem.includes("already running") ? Math.min(deadline, Date.now() + 5000) : 0;
  }
  throw new Error(`The daemon did not start. ${problem}`);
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

/** Resolves once the daemon has drained and ended. False if none was running. */
export async function stopDaemon(paths: Paths): Promise<boolean> {
  let pid: number;
  try {
    ({ pid } = await command<{ pid: number }>(paths, "stop"));
  } catch (error) {
    if (isGone(error)) return false;
    throw error;
  }
  const { isLocked } = await import("../server/system.ts");
  for (const deadline = Date.now() + PATIENCE_MS; isAlive(pid) && isLocked(paths.lock); await sleep(POLL_MS)) {
    if (Date.now() > deadline) throw new Error(`The daemon, process ${pid}, is still stopping. See ${paths.log}.`);
  }
  return true;
}

/** Runs `use` with a daemon, since only the daemon signs. One that had to be started for it is stopped again. */
export async function withDaemon<Result>(paths: Paths, use: () => Promise<Result>): Promise<Result> {
  const { started } = await startDaemon(paths);
  try {
    return await use();
  } finally {
    if (started) await stopDaemon(paths);
  }
}
