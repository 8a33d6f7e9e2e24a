import { spawn } from "node:child_process";
import { builtFile } from "../../common/package.ts";
import { daemonStatus, replaceIfOutdated } from "../../daemon/lifecycle/process.ts";
import { callOnce } from "../../emitter-sdk/connection.ts";
import { EmitError } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { IS_NEEDED } from "./protocol.ts";

/** What finds git and its settings, and the temporary folder. The agent's environment also has its API keys. */
const VARIABLES = /^(?:PATH|HOME|TMPDIR|XDG_CONFIG_HOME|GIT_CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)|DEVELOPER_DIR)$/;

/** Its time goes into waiting for git, so the optimizing compiler would only take memory. */
const SMALL_HEAP = ["--max-semi-space-size=1", "--no-opt", "--expose-gc"];

async function isNeeded(paths: Paths): Promise<boolean> {
  try {
    return (await callOnce<{ needed: boolean }>(paths.emitSocket, IS_NEEDED)).needed;
  } catch (error) {
    // The daemon of an earlier release does not know the question. The one that takes its place will need a recorder.
    const status = error instanceof EmitError && error.reason === "bad-frame" ? await daemonStatus(paths) : undefined;
    if (status) await replaceIfOutdated(paths, status);
    return status !== undefined;
  }
}

/** Starts the workspace recorder in the background, if the daemon is waiting for one. */
export async function startRecorder(paths: Paths): Promise<void> {
  if (!(await isNeeded(paths))) return;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => VARIABLES.test(name)));
  const words = [...SMALL_HEAP, builtFile("features/changes/recorder/main.js"), paths.home];
  spawn(process.execPath, words, { cwd: "/", env, detached: true, stdio: "ignore" }).unref();
}

/** A running daemon signs the looks that are under way before it says how it is. */
export async function awaitLooks(paths: Paths): Promise<void> {
  const status = await daemonStatus(paths).catch(() => {});
  if (status?.recorderIsBehind)
    process.stderr.write("The workspace recorder is still at work, so the latest changes may be missing here.\n");
}
