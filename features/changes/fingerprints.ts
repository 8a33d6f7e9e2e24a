// Keyed fingerprints of paths and lines, which let blame find a call's lines again without their text.
import { hash, randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { readIfPresent } from "../../common/files.ts";
import { codeOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";

export const FINGERPRINT_LENGTH = 6;

/** A hunk is a row of lines, each a sign and a fingerprint. `repeated` lines were in their file more than once. */
export const SIGNS = { context: "=", repeatedContext: "~", written: "+", repeatedWritten: "*", removed: "-" } as const;
/** In place of a sign: a line such as `}` or a blank one, which says nothing by itself. */
export const TRIVIAL_SIGNS = { context: ".", written: ":" } as const;

export interface Line {
  print: string;
  /** Without white space. */
  length: number;
  isTrivial: boolean;
}

/** From this length on a line is unlikely to be written twice by chance. */
export const DISTINCTIVE_LENGTH = 24;

export class Fingerprints {
  readonly #key: string;

  constructor(key: string) {
    this.#key = key;
  }

  /** `undefined` in a home where no recorder has run. */
  static read(paths: Paths): Fingerprints | undefined {
    const key = readIfPresent(paths.linesKey);
    return key ? new Fingerprints(key) : undefined;
  }

  /** The key is the user's and not the daemon's, since blame has to work in system mode, and with the daemon down. */
  static readOrCreate(paths: Paths): Fingerprints {
    mkdirSync(dirname(paths.linesKey), { recursive: true, mode: 0o700 });
    try {
      const flag = readIfPresent(paths.linesKey) === "" ? "w" : "wx";
      writeFileSync(paths.linesKey, randomBytes(24).toString("base64url"), { flag, mode: 0o600, flush: true });
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
    return new Fingerprints(readFileSync(paths.linesKey, "utf8"));
  }

  ofPath(path: string): string {
    return this.#of(`path ${path}`);
  }

  /** White space does not count, so that a line stays the same when it is indented. The file's two ends count as lines. */
  ofLines(lines: string[]): Line[] {
    const ofEnd = (name: string): Line => ({ print: this.#of(`file ${name}`), length: 0, isTrivial: false });
    const own = lines.map((line) => {
      const bare = line.replace(/\s+/g, "");
      return { print: this.#of(bare), length: bare.length, isTrivial: isTrivial(bare) };
    });
    return [ofEnd("start"), ...own, ofEnd("end")];
  }

  #of(text: string): string {
    return hash("sha256", this.#key + text, "base64url").slice(0, FINGERPRINT_LENGTH);
  }
}

/** A line of punctuation alone, or with one of the words that merely open and close blocks. */
const isTrivial = (bare: string): boolean =>
  /^[!-/:-@[-`{-~]{0,32}(?:else|end|fi|done|try|break|return)?[!-/:-@[-`{-~]{0,32}$/.test(bare);

export function countsOf(lines: readonly Line[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { print } of lines) counts.set(print, (counts.get(print) ?? 0) + 1);
  return counts;
}

/** The fingerprints in a text that is made of them. */
export function printsIn(text: string): string[] {
  return Array.from({ length: text.length / FINGERPRINT_LENGTH }, (_, at) =>
    text.substr(at * FINGERPRINT_LENGTH, FINGERPRINT_LENGTH),
  );
}
