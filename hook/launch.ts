import { spawn } from "node:child_process";
import type { Paths } from "../emitter-sdk/paths.ts";
import { DEFAULT_AGENT } from "../hosts/agents.ts";

/** Less than the time that setup gives the hook, so that a start that hangs still leaves a gap note. */
const START_TIMEOUT_MS = 20_000;
const LONGEST_CAUSE = 1000;

/** Resolves when the daemon is up or won't come up, with what the launcher had to say. */
export function startDaemon(paths: Paths, flags: string[]): Promise<string> {
  return new Promise<string>((resolve) => {
    const words = ["daemon", "start", ...flags];
    const child = spawn(paths.launcher, words, { detached: true, stdio: ["ignore", "ignore", "pipe"] });
    let said = "";
    child.stderr?.on("data", (chunk: Buffer) => {
      said = (said + chunk.toString()).slice(0, LONGEST_CAUSE);
    });
    child.on("error", () => resolve(`${paths.launcher} does not run.`));
    child.on("close", () => resolve(said.split("receipts: ").join("").trim()));
    setTimeout(() => resolve("Starting it takes too long."), START_TIMEOUT_MS);
  });
}

/** It starts the workspace recorder too. The child shares no stream with the hook, so the agent does not wait for it. `doctor` reports a broken launcher. */
export function startReconcile(paths: Paths, agent: string, transcript: string): void {
  const words = ["reconcile", "--quiet"];
  if (agent !== DEFAULT_AGENT.id) words.push("--agent", agent);
  if (transcript.startsWith("/")) words.push("--transcript", transcript);
  const child = spawn(paths.launcher, words, { detached: true, stdio: "ignore" });
  child.on("error", () => {});
  child.unref();
}
