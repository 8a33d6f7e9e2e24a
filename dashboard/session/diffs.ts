// The diffs of a page, file by file, as far as a page can take them.
import type { Look } from "../../features/sessions/looks.ts";
import type { Content, FileChange } from "../../receipt/types.ts";
import { DASHBOARD_LIMITS } from "../limits.ts";

/** What one look found of one file. `lines` are its hunks, or the start of them. */
export interface FileDiff {
  look: number;
  calls: number[];
  lines: string[];
  added: number;
  removed: number;
  isCut: boolean;
}

/** Git quotes a name that has a control character, a quote or a backslash, and writes those as octal bytes. */
function unquoted(header: string): string {
  if (!header.endsWith('"')) return header;
  const bytes = header
    .slice(0, -1)
    .replace(/\\([0-7]{3})|%/g, (_, octal = "045") => `%${Number.parseInt(octal, 8).toString(16).padStart(2, "0")}`);
  try {
    return decodeURIComponent(bytes);
  } catch {
    return bytes;
  }
}

/** Each file's lines after its header. No line of a hunk starts as a header does. */
function sectionsOf(diff: string): { header: string; lines: string[] }[] {
  return diff.split(/(?:^|\n)(?=diff --git )/).map((section) => {
    const [header = "", ...lines] = section.replace(/\n$/, "").split("\n");
    const start = lines.findIndex((line) => line.startsWith("@@"));
    return { header: unquoted(header), lines: start < 0 ? [] : lines.slice(start) };
  });
}

export class Diffs {
  readonly #contents: ReadonlyMap<number, Content>;
  #room: number = DASHBOARD_LIMITS.pageDiffLines;

  constructor(contents: ReadonlyMap<number, Content>) {
    this.#contents = contents;
  }

  /** Each change of a look that has a diff, with it. */
  of({ sequence: look, calls, found }: Look): [FileChange, FileDiff][] {
    const sections = sectionsOf(this.#contents.get(look)?.diff ?? "");
    return (found?.changes ?? []).flatMap((change): [FileChange, FileDiff][] => {
      const at = sections.findIndex(
        ({ header }) => header.endsWith(`b/${change.path}`) && header.includes(`a/${change.from ?? change.path}`),
      );
      const all = at < 0 ? [] : (sections.splice(at, 1)[0]?.lines ?? []);
      if (all.length === 0) return [];
      const lines = all.slice(0, Math.min(DASHBOARD_LIMITS.fileDiffLines, this.#room));
      this.#room -= lines.length;
      const count = (sign: string): number => all.filter((line) => line.startsWith(sign)).length;
      return [
        [change, { look, calls, lines, added: count("+"), removed: count("-"), isCut: lines.length < all.length }],
      ];
    });
  }
}
