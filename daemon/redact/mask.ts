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

const INSIDE_ESCAPE =
  /(?<=\\)[nrtbf"/]|(?<=\\)u[\da-f]{4}|(?<=\\u)[\da-f]{4}|(?<=\\u[\da-f])[\da-f]{3}|(?<=\\u[\da-f]{2})[\da-f]{2}|(?<=\\u[\da-f]{3})[\da-f]/y;

/** Moves a span's edges off any JSON escape that they would split. */
function clearOfEscapes(text: string, span: Span): [start: number, end: number] {
  INSIDE_ESCAPE.lastIndex = span.start;
  const start = INSIDE_ESCAPE.test(text) ? Math.min(INSIDE_ESCAPE.lastIndex, span.end) : span.start;
  let { end } = span;
  INSIDE_ESCAPE.lastIndex = end;
  if (text[end - 1] === "\\" && text[end] !== '"' && INSIDE_ESCAPE.test(text))
    while (end > start && text[end - 1] === "\\") end--;
  return [start, end];
}

/** Replaces sorted, disjoint spans by their masks. */
export function applyMasks(text: string, spans: readonly Span[]): string {
  const parts: string[] = [];
  let position = 0;
  for (const span of spans) {
    const { kind, quote = "" } = span;
    const [start, end] = clearOfEscapes(text, span);
    parts.push(text.slice(position, start), quote + mask(kind) + quote);
    position = end;
  }
  parts.push(text.slice(position));
  return parts.join("");
}

export function touchesWord(text: string, spans: readonly Span[]): boolean {
  return spans.some(({ start, end }) => /\w/.test(text.charAt(start - 1) + text.charAt(end)));
}
