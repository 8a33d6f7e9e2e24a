import { isUtf8 } from "node:buffer";
import { diffArrays } from "diff";
import { CHANGES } from "./limits.ts";

/** For each line of `after`, the index of the line of `before` that it still is, or -1 where it is new. */
export function alignLines(before: readonly string[], after: readonly string[]): Int32Array {
  const aligned = new Int32Array(after.length).fill(-1);
  let [start, oldEnd, newEnd] = [0, before.length, after.length];
  for (; start < oldEnd && start < newEnd && before[start] === after[start]; start += 1) aligned[start] = start;
  while (oldEnd > start && newEnd > start && before[oldEnd - 1] === after[newEnd - 1]) aligned[--newEnd] = --oldEnd;

  // A line that only one side has can't be aligned, and leaving those out makes a rewrite cheap.
  const shared = (lines: readonly string[], end: number, others: Set<string>): number[] =>
    Array.from({ length: end - start }, (_, at) => start + at).filter((at) => others.has(lines[at] ?? ""));
  const old = shared(before, oldEnd, new Set(after.slice(start, newEnd)));
  const now = shared(after, newEnd, new Set(before.slice(start, oldEnd)));
  const comparator = (one: number, other: number): boolean => before[one] === after[other];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of diffArrays(old, now, { comparator, maxEditLength: CHANGES.diffEdits }) ??
    []) {
    for (let at = 0; !added && !removed && at < count; at += 1) aligned[now[newAt + at] ?? 0] = old[oldAt + at] ?? -1;
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return aligned;
}

/** With their line ends. */
export function linesOf(text: Buffer | undefined): string[] {
  return text?.toString(isUtf8(text) ? "utf8" : "latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** As git tells. */
export const isBinary = (bytes: Buffer): boolean => bytes.subarray(0, 8000).includes(0);
