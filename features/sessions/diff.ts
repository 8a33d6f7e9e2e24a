// The diffs of looks, one after another, as `git apply` takes them. What they can't show is said in comments.
import { printable } from "../../receipt/text.ts";
import type { Content, FileChange } from "../../receipt/types.ts";
import type { Look } from "./looks.ts";

const WHY_NO_DIFF: Record<NonNullable<FileChange["no_diff"]>, string> = {
  binary: "it is binary",
  credentials: "it may hold credentials",
  filtered: "git passes it through a filter",
  large: "it is too large",
  unreadable: "it was not read",
};

/** Tabs, a CRLF line's end and a file's BOM are part of a patch, and do a terminal no harm. */
function inert(line: string): string {
  const [, start = "", middle = "", end = ""] = /^([-+ ]\ufeff)?(.*?)(\r?)$/s.exec(line) ?? [];
  return start + middle.split("\t").map(printable).join("\t") + end;
}

export const commentOn = ({ path, status }: FileChange, why: string): string =>
  `# ${status} ${printable(path)}: no diff, since ${why}`;

/** `hadContent`: the look's receipt commits to some. */
export function linesOfDiff(
  { sequence, calls, found }: Look,
  content: Content | undefined,
  hadContent: boolean,
): string[] {
  const heading = `# Receipt ${sequence}, by ${calls.length === 0 ? "no call" : `call ${calls.join(" or ")}`}`;
  if (!found) return [`${heading}: its details are erased, sealed or left out`];
  const whyNone = content?.sealed
    ? "its content is sealed"
    : hadContent
      ? "its content has expired or is left out"
      : "content was not being kept";
  const comments = found.changes.flatMap((change) => {
    const why = change.no_diff ? WHY_NO_DIFF[change.no_diff] : content?.diff === undefined && whyNone;
    return why ? [commentOn(change, why)] : [];
  });
  const lines = content?.diff?.replace(/\n$/, "").split("\n") ?? [];
  return [`${heading}, in ${printable(found.root)}`, ...comments, ...lines.map(inert)];
}
