// The daemon redacts a diff, which has only a few lines around each change. What gives a secret away may stand further
// off, as the first line of a private key does, and only the recorder has the whole file.
import { findSecrets } from "../../../daemon/redact/find.ts";
import { joinOverlaps, mask } from "../../../daemon/redact/mask.ts";
import type { Span } from "../../../daemon/redact/scan.ts";

/** A secret that its own line gives away is left to the daemon, which also notes that it was seen. */
function maskedLine(line: string, spans: Span[]): string {
  const plain = joinOverlaps(findSecrets(line));
  let [masked, done, next] = ["", 0, 0];
  for (const { start, end, kind } of spans) {
    while ((plain[next]?.end ?? end) < end) next += 1;
    if (end <= start || (plain[next]?.start ?? end) <= start) continue;
    masked += line.slice(done, start) + mask(kind);
    done = end;
  }
  return masked + line.slice(done);
}

/** The same number of lines, with the same line ends. */
export function maskedLines(lines: string[]): string[] {
  const spans = joinOverlaps(findSecrets(lines.join("")));
  let [offset, first] = [0, 0];
  return lines.map((line) => {
    const [from, length] = [offset, line.trimEnd().length];
    offset += line.length;
    while ((spans[first]?.end ?? offset) <= from) first += 1;
    const own: Span[] = [];
    for (let at = first, span = spans[at]; span && span.start < offset; span = spans[++at])
      own.push({ ...span, start: Math.max(span.start - from, 0), end: Math.min(span.end - from, length) });
    return own.length > 0 ? maskedLine(line, own) : line;
  });
}
