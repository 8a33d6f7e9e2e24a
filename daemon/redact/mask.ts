import type { Span } from "./scan.ts";

export const MASK_OPENING = "[REDACTED:";
export const MASKS = /\[REDACTED:[a-z\d-]{1,40}\]/g;

export const mask = (kind: string): string => `${MASK_OPENING}${kind}]`;

/** Sorts spans and joins those that overlap. The earliest, and of those the longest, names the whole. */
export function joinOverlaps(spans: Span[]): Span[] {
  spans.sort((a, b) => a.start - b.start || b.end - a.end || Number(b.byShape ?? false) - Number(a.byShape ?? false));
  const joined: Span[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else joined.push(span);
  }
  return joined;
}

/** Replaces sorted, disjoint spans by their masks. */
export function applyMasks(text: string, spans: readonly Span[]): string {
  const parts: string[] = [];
  let position = 0;
  for (const { start, end, kind, quote = "" } of spans) {
    parts.push(text.slice(position, start), quote + mask(kind) + quote);
    position = end;
  }
  parts.push(text.slice(position));
  return parts.join("");
}
