import type { Range } from "./types.ts";

/** `sequences` are in rising order. */
export function rangesOf(sequences: number[]): Range[] {
  const ranges: Range[] = [];
  for (const sequence of sequences) {
    const last = ranges.at(-1);
    if (last?.[1] === sequence - 1) last[1] = sequence;
    else ranges.push([sequence, sequence]);
  }
  return ranges;
}

export function rangesInclude(ranges: Range[], sequence: number): boolean {
  return ranges.some(([first, last]) => first <= sequence && sequence <= last);
}
