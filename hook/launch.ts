import { spawn } from "node:child_process";
import type { Paths } from "../emitter-sdk/paths.ts";

/** Less than the time that setup gives the hook, so that a start that hangs still leaves a gap note. */
const START_TIMEOUT_MS = 20_000;

/** Resolves when the daemon is up or won't come up: the next attempt to send tells which. */
export function startDaemon(paths: Paths): Promise<void> {
  return new Promise<void>((resolve) => {
    const child = spawn(paths.launcher, ["daemon", "start"], { detached: true, stdio: "ignore" });
    child.on("error", () => resolve());
    child.on("exit", () => resolve());
    setTimeout(() => resolve(), START_TIMEOUT_MS);
  });
}

/** The child shares no stream with the hook, so the host does not wait for it. `doctor` reports a broken launcher. */
export function startReconcile(paths: Paths, transcript: string): void {
  const words = transcript.startsWith("/")
    ? ["reconcile", "--quiet", "--transcript", transcript]
    : ["reconcile", "--quiet"];
  const child = spawn(paths.launcher, words, { detached: true, stdio: "ignore" });
  child.on("error", () => {});
  child.unref();
}
