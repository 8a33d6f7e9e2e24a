import { asciiTable } from "../../common/ascii-table.ts";
import { BACKSLASH, type Span } from "./scan.ts";

export const MASK_OPENING = "[REDACTED:";
export const MASKS = /\[REDACTED:[a-z\d-]{1,40}\]/g;

const masks = new Map<string, string>();

/** One flat string for each kind, since a text may have thousands of masks. */
export function mask(kind: string): string {
  let text = masks.get(kind);
  if (text === undefined) masks.set(kind, (text = [MASK_OPENING, kind, "]"].join("")));
  return text;
}

/** Sorts spans and joins those that overlap. The earliest, and of those the longest, names the whole. */
export function joinOverlaps(spans: Span[]): Span[] {
  if (spans.every(({ end }, index) => end <= (spans[index + 1]?.start ?? end))) return spans;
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

const LONGEST_ESCAPE = "\\u0000".length;

/** The end of the JSON escape that a mask's edge at this position would split, if it would. */
function endOfSplitEscape(text: string, at: number): number | undefined {
  for (let before = at - 1; before >= 0 && at - before < LONGEST_ESCAPE; before -= 1) {
    if (text.charCodeAt(before) !== BACKSLASH) continue;
    INSIDE_ESCAPE.lastIndex = at;
    return INSIDE_ESCAPE.test(text) ? INSIDE_ESCAPE.lastIndex : undefined;
  }
  return undefined;
}

const HUNK_HEADER = /^@@ -\d/m;

/** Masks each line of a stretch apart and keeps its `+`, `-` or space, so that a diff's hunks keep their length. */
function maskDiffLines(text: string, start: number, end: number, kind: string): string {
  const lines = text.slice(start, end).split("\n");
  const startsLine = text[start - 1] === "\n";
  const maskLine = (line: string, index: number): string =>
    (index > 0 || startsLine ? (/^[+ -]\s*?(?=\S|$)/.exec(line)?.[0] ?? "") : "") +
    mask(kind) +
    (line.endsWith("\r") ? "\r" : "");
  return lines.map(maskLine).join("\n");
}

/** Replaces sorted, disjoint spans by their masks, which split no JSON escape. */
export function applyMasks(text: string, spans: readonly Span[]): string {
  let masked = "";
  let position = 0;
  const isDiff = text.includes("@@ -") && HUNK_HEADER.test(text);
  for (const { start: found, end, kind, quote } of spans) {
    const start = Math.min(endOfSplitEscape(text, found) ?? found, end);
    const replacement = isDiff ? maskDiffLines(text, start, end, kind) : mask(kind);
    masked += text.slice(position, start) + (quote ? quote + replacement + quote : replacement);
    position = end;
    if (text.charCodeAt(end - 1) === BACKSLASH && text[end] !== '"' && endOfSplitEscape(text, end) !== undefined) {
      while (position > start && text.charCodeAt(position - 1) === BACKSLASH) position -= 1;
    }
  }
  return masked + text.slice(position);
}

const IN_WORD = asciiTable(/\w/);

export function touchesWord(text: string, spans: readonly Span[]): boolean {
  return spans.some(({ start, end }) => IN_WORD[text.charCodeAt(start - 1)] || IN_WORD[text.charCodeAt(end)]);
}
