import { createRequire } from "node:module";
import type { RE2JS } from "re2js";
import { MASKS } from "./mask.ts";
import type { Span } from "./scan.ts";

const KIND = "custom";

function compile(pattern: string): RE2JS {
  const library: typeof import("re2js") = createRequire(import.meta.url)("re2js");
  try {
    return library.RE2JS.compile(pattern);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`The redaction pattern \`${pattern}\` is not valid RE2 syntax (${reason}). Correct or remove it.`, {
      cause,
    });
  }
}

function addMatches(spans: Span[], pattern: RE2JS, part: string, offset: number): void {
  // A test is much cheaper than a search that tracks groups, and most texts have no match.
  if (!pattern.test(part)) return;
  const group = Math.min(1, pattern.groupCount());
  const matcher = pattern.matcher(part);
  while (matcher.find()) {
    // In `(a)|b` the group may take no part in a match, which is then masked whole.
    const masked = matcher.start(group) < 0 ? 0 : group;
    const start = matcher.start(masked);
    const end = matcher.end(masked);
    if (end > start)
      spans.push({ start: offset + start, end: offset + end, kind: KIND, value: part.slice(start, end) });
  }
}

/** Compiles the user's patterns into a search that adds their matches to `spans`. */
export function compileUserPatterns(sources: readonly string[]): (text: string, spans: Span[]) => void {
  const patterns = sources.map(compile);
  return (text, spans) => {
    if (patterns.length === 0) return;
    // Masks are left out of the search, so that a second redaction changes nothing.
    let offset = 0;
    for (const { 0: found, index } of [...text.matchAll(MASKS), { 0: "", index: text.length }]) {
      for (const pattern of patterns) addMatches(spans, pattern, text.slice(offset, index), offset);
      offset = index + found.length;
    }
  };
}
