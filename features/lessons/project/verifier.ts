// Runs the project's verifier: no shell, no keys, a time limit, and nothing of it left running afterwards.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../../../emitter-sdk/errors.ts";
import { LIMITS, VERIFIER_ENVIRONMENT } from "../limits.ts";
import type { Result } from "../records.ts";
import type { Project } from "./project.ts";

export interface VerifierRun {
  result: Result;
  exitCode?: number;
  durationMs: number;
  /** How it ended, in a few words. */
  ending: string;
  /** Both ends of what it printed. */
  output: string;
}

const ENDING_SIGNALS = ["SIGTERM", "SIGINT", "SIGHUP"] as const;
/** For the last output. A process that left the group could hold the pipes open for ever. */
const DRAIN_MS = 500;

class Ends {
  #head = Buffer.alloc(0);
  #tail = Buffer.alloc(0);
  #bytes = 0;

  push(chunk: Buffer): void {
    const room = LIMITS.outputEndBytes - this.#head.length;
    if (room > 0) this.#head = Buffer.concat([this.#head, chunk.subarray(0, room)]);
    this.#tail = Buffer.concat([this.#tail, chunk.subarray(room)]).subarray(-LIMITS.outputEndBytes);
    this.#bytes += chunk.length;
  }

  toString(): string {
    const left = this.#bytes - this.#head.length - this.#tail.length;
    return Buffer.concat([
      this.#head,
      Buffer.from(left > 0 ? `\n[${left} bytes left out]\n` : ""),
      this.#tail,
    ]).toString();
  }
}

function environmentWith(names: string[]): NodeJS.ProcessEnv {
  const passed = Object.entries(process.env).filter(
    ([name]) => VERIFIER_ENVIRONMENT.includes(name) || names.includes(name),
  );
  // Test runners take `CI` to mean that they must not watch for changes, or ask.
  return { CI: "true", NO_COLOR: "1", ...Object.fromEntries(passed) };
}

export async function runVerifier({ root, settings }: Project): Promise<VerifierRun> {
  const [program = "", ...args] = [...settings.sandbox, ...settings.verifier];
  const started = performance.now();
  const output = new Ends();
  const outcome = (result: Result, ending: string, exitCode?: number): VerifierRun => {
    for (const signal of ENDING_SIGNALS) process.off(signal, interrupt);
    return {
      result,
      ending,
      exitCode,
      durationMs: Math.round(performance.now() - started),
      output: `${ending}\n${output.toString()}`,
    };
  };
  let pid: number | undefined;
  const endGroup = (): void => {
    try {
      if (pid !== undefined) process.kill(-pid, "SIGKILL");
    } catch {
      // The group is empty already.
    }
  };
  // An interruption says nothing about the project, so there is no result, and the run keeps waiting.
  const interrupt = (): void => {
    endGroup();
    process.exit(1);
  };
  for (const signal of ENDING_SIGNALS) process.on(signal, interrupt);

  const env = environmentWith(settings.env);
  const child = spawn(program, args, { cwd: root, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  pid = child.pid;
  if (pid === undefined)
    return outcome("unstartable", `could not be started (${codeOf((await once(child, "error"))[0])})`);
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk: Buffer) => output.push(chunk));
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    endGroup();
  }, settings.timeout_seconds * 1000);

  const closed = once(child, "close");
  await once(child, "exit");
  clearTimeout(timer);
  endGroup();
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of [child.stdout, child.stderr]) stream.destroy();

  const { exitCode, signalCode } = child;
  if (exitCode !== null)
    return outcome(
      exitCode === 0 ? "passed" : "failed",
      exitCode === 0 ? "passed" : `failed with exit code ${exitCode}`,
      exitCode,
    );
  return isLate
    ? outcome("timed-out", `was ended after its ${settings.timeout_seconds} seconds`)
    : outcome("crashed", `crashed with ${signalCode}`);
}
