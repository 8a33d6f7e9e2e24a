import { spawnSync } from "node:child_process";

const TIMEOUT_MS = 60_000;

/** What a program of the system prints, or undefined if it fails or is not there. */
export function outputOf(program: string, ...words: string[]): string | undefined {
  const { status, stdout } = spawnSync(program, words, { encoding: "utf8", timeout: TIMEOUT_MS });
  return status === 0 ? stdout.trimEnd() : undefined;
}

/** Runs a program of the system, and throws what it says if it fails. */
export function runOrThrow(program: string, ...words: string[]): void {
  const { status, stderr, error } = spawnSync(program, words, { encoding: "utf8", timeout: TIMEOUT_MS });
  if (status !== 0) throw new Error(`\`${[program, ...words].join(" ")}\` failed: ${error?.message ?? stderr.trim()}`);
}
