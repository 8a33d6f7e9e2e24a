// One fenced section of a Markdown file that is otherwise the user's.
import { InputError } from "../../../common/errors.ts";

const BEGIN = "<!-- receipts:lessons:begin -->";
const END = "<!-- receipts:lessons:end -->";
const FENCE = /(?<=^(?:\xef\xbb\xbf)?[ \t]*)<!-- ?receipts:lessons:(begin|end) ?-->(?=[ \t]*$)/gim;

/**
 * `old` with `lines` between the fences, which are added at its end if it has none. The file is handled as bytes,
 * one character to each, so that all outside the fences stays as it is in whatever encoding.
 */
export function withSection(old: Buffer, lines: string[], path: string): Buffer {
  if (old.includes(0)) throw new InputError(`${path} is not UTF-8 text. Save it as UTF-8, then export again.`);
  const text = old.toString("latin1");
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const section = Buffer.from([BEGIN, ...lines, END].join(lineEnd)).toString("latin1");
  const fences = [...text.matchAll(FENCE)];
  const [begin, end] = fences;

  if (!begin) {
    if (lines.length === 0) return old;
    const isEmpty = /^(?:\xef\xbb\xbf)?$/.test(text);
    const gap = isEmpty ? "" : lineEnd.repeat(/[\r\n]$/.test(text) ? 1 : 2);
    return Buffer.from(text + gap + section + lineEnd, "latin1");
  }
  if (!end || fences.map((fence) => fence[1]?.toLowerCase()).join() !== "begin,end") {
    const places = fences.map(
      ({ index, 1: kind }) => `${kind} on line ${text.slice(0, index).split(/\r\n?|\n/).length}`,
    );
    throw new InputError(
      `${path} has broken fences: ${places.join(", ")}. It needs one ${BEGIN} and then one ${END}, or neither. It was not changed.`,
    );
  }
  return Buffer.from(text.slice(0, begin.index) + section + text.slice(end.index + end[0].length), "latin1");
}
