// The lines that calls wrote, as fingerprints in their context. A line that they only moved, indented or put back is not theirs.
import type { WrittenLines } from "../../../receipt/types.ts";
import { countsOf, DISTINCTIVE_LENGTH, type Fingerprints, type Line, SIGNS, TRIVIAL_SIGNS } from "../fingerprints.ts";
import { CHANGES } from "../limits.ts";
import { alignLines, linesOf } from "../line-diff.ts";
import type { Call } from "./attribution.ts";
import type { Edit } from "./edits.ts";
import { asText } from "./git.ts";

/** On each side of a change, not counting trivial lines, and with them. */
const CONTEXT_LINES = 3;
const LONGEST_CONTEXT = 12;
/** So many lines in a row that were removed elsewhere have been moved: from the same file, and from another. */
const MOVED_LINES = { within: 2, between: 3 };
/** How many of the written lines a file can be found by, should it be renamed unseen. */
const SAMPLED_LINES = 2;

interface Row extends Line {
  kind: "context" | "written" | "removed" | "moved-away";
}

interface EditedFile {
  edit: Edit;
  rows: Row[];
  counts: Map<string, number>;
  oldCounts: Map<string, number>;
  /** The paths that its lines came from. */
  sources: Set<string>;
}

function fileOf(edit: Edit, fingerprints: Fingerprints): EditedFile {
  const hasLines = !edit.noDiff && !edit.restored && !edit.isBack && edit.before?.id !== edit.after?.id;
  const [before = [], after = []] = [edit.before, edit.after].map((side) =>
    fingerprints.ofLines(hasLines ? linesOf(side?.text) : []),
  );
  const aligned = alignLines(
    before.map(({ print }) => print),
    after.map(({ print }) => print),
  );
  const rows: Row[] = [];
  let oldAt = 0;
  for (const [at, line] of after.entries()) {
    const old = aligned[at] ?? -1;
    for (const gone of before.slice(oldAt, Math.max(old, oldAt))) rows.push({ ...gone, kind: "removed" });
    rows.push({ ...line, kind: old < 0 ? "written" : "context" });
    oldAt = Math.max(old + 1, oldAt);
  }
  return {
    edit,
    rows,
    counts: countsOf(after),
    oldCounts: countsOf(before),
    sources: new Set(edit.from === undefined ? [] : [edit.from]),
  };
}

/** Every `length` lines of one kind that follow each other, trivial ones aside. */
function windowsOf({ rows }: EditedFile, kind: "written" | "removed", length: number): Row[][] {
  const isOnSide = (row: Row): boolean => row.kind === "context" || row.kind === kind;
  const side = rows.filter((row) => !row.isTrivial && isOnSide(row));
  const windows = side.map((row, at) => (row.kind === kind ? side.slice(at, at + length) : []));
  return windows.filter((window) => window.length === length && window.every((row) => row.kind === kind));
}

function findMoves(files: EditedFile[]): void {
  const moves: [Row[], Row[]][] = [];
  const keyOf = (window: Row[]): string => window.map(({ print }) => print).join("");
  function match(among: EditedFile[], length: number, isTelling = (_file: EditedFile, _print: string) => true): void {
    const removed = new Map(
      among.flatMap((file) => windowsOf(file, "removed", length).map((rows) => [keyOf(rows), { file, rows }])),
    );
    for (const file of removed.size > 0 ? among : []) {
      for (const window of windowsOf(file, "written", length)) {
        const source = removed.get(keyOf(window));
        if (!source || !isTelling(file, keyOf(window))) continue;
        moves.push([source.rows, window]);
        if (source.file !== file) file.sources.add(source.file.edit.from ?? source.file.edit.path);
      }
    }
  }
  for (const file of files) {
    match([file], 1, ({ counts, oldCounts }, print) => counts.get(print) === 1 && oldCounts.get(print) === 1);
    match([file], MOVED_LINES.within);
  }
  match(files, MOVED_LINES.between);
  const moved = new Set(moves.flatMap(([, to]) => to));
  for (const row of moves.flatMap(([from]) => from)) row.kind = "moved-away";
  // A trivial line goes with a moved one beside it.
  for (const rows of files.flatMap((file) => [file.rows, file.rows.toReversed()]))
    for (const [at, row] of rows.entries())
      if (row.isTrivial && row.kind === "written" && moved.has(rows[at - 1] ?? row)) moved.add(row);
  for (const row of moved) row.kind = "context";
}

function hunksOf({ rows: all, counts }: EditedFile): string[] {
  const rows = all.filter(({ kind, isTrivial }) => kind !== "moved-away" && !(kind === "removed" && isTrivial));
  const isNeeded = rows.map(({ kind }) => kind !== "context");
  for (const [at, { kind }] of rows.entries()) {
    for (const step of kind === "context" ? [] : [-1, 1]) {
      for (let [far, found] = [1, 0]; far <= LONGEST_CONTEXT && found < CONTEXT_LINES; far += 1) {
        const near = rows[at + step * far];
        if (near?.kind !== "context") break;
        isNeeded[at + step * far] = true;
        if (!near.isTrivial) found += 1;
      }
    }
  }
  const signOf = ({ kind, isTrivial, print }: Row): string => {
    const isRepeated = counts.get(print) !== 1;
    if (kind === "removed") return SIGNS.removed;
    if (kind === "written")
      return isTrivial ? TRIVIAL_SIGNS.written : isRepeated ? SIGNS.repeatedWritten : SIGNS.written;
    return isTrivial ? TRIVIAL_SIGNS.context : isRepeated ? SIGNS.repeatedContext : SIGNS.context;
  };
  return rows
    .map((row, at) => (isNeeded[at] ? signOf(row) + row.print : " "))
    .join("")
    .split(" ")
    .filter(Boolean);
}

/** A call that names the file is the likeliest of several, and otherwise the latest that is known to have been at work. */
function authorOf({ path }: Edit, calls: Call[]): Call | undefined {
  const working = calls.filter(({ isUnsure }) => !isUnsure);
  return working.findLast(({ paths }) => paths.has(path)) ?? working.at(-1);
}

export function writtenLinesOf(edits: Edit[], calls: Call[], fingerprints: Fingerprints): WrittenLines[] {
  if (calls.every(({ isUnsure }) => isUnsure)) return [];
  const files = edits.map((edit) => fileOf(edit, fingerprints));
  findMoves(files);
  // Where not all fit, it is the generated files that are large.
  const fitting = new Set<EditedFile>();
  let room = CHANGES.fingerprintedLines;
  const sizeOf = ({ rows }: EditedFile): number => rows.filter(({ kind }) => kind !== "context").length;
  const sizes = new Map(files.filter(({ edit }) => edit.after).map((file) => [file, sizeOf(file)]));
  for (const [file, size] of [...sizes].sort(([, one], [, other]) => one - other))
    if ((room -= size) >= 0) fitting.add(file);

  return files.flatMap((file, change): WrittenLines[] => {
    const { edit, rows, counts, sources } = file;
    const hunks = fitting.has(file) ? hunksOf(file) : [];
    if (hunks.length === 0 && sources.size === 0) return [];
    const telling = rows.filter(({ kind, print }) => kind === "written" && counts.get(print) === 1);
    const isLong = ({ length }: Row): number => Number(length >= DISTINCTIVE_LENGTH);
    const samples = telling
      .filter(({ isTrivial }) => !isTrivial)
      .sort((one, other) => isLong(other) - isLong(one) || (one.print < other.print ? -1 : 1));
    return [
      {
        change,
        call: authorOf(edit, calls)?.sequence ?? 0,
        path: fingerprints.ofPath(asText(edit.path)),
        sources: [...sources].map((path) => fingerprints.ofPath(asText(path))).join("") || undefined,
        samples:
          samples
            .slice(0, SAMPLED_LINES)
            .map(({ print }) => print)
            .join("") || undefined,
        hunks,
      },
    ];
  });
}
