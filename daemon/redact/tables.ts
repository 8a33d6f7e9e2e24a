// A column that is named for a secret: in Markdown, in CSV, in a program's output, or in an SQL `INSERT`.
import type { SecretName } from "./names.ts";
import { QUOTE, type Scan, sticky } from "./scan.ts";
import { isSecret } from "./secret-values.ts";
import { lengthBeforeCommand } from "./shell.ts";

interface TableFormat {
  /** Tried after the column's name. Matches the rest of the heading. */
  headingAfter: RegExp;
  /** Tried before the column's name. Group 1 is the heading so far. */
  headingBefore: RegExp;
  /** Matches a row with what leads up to it. Group 1 is its cells. */
  row: RegExp;
  delimiter: RegExp;
}

const FORMATS: readonly TableFormat[] = [
  {
    headingAfter: /[\w *|│]{0,256}\r?\n[+-]? ?[|├+:-][-|:+ ─┼┤]{4,1024}(?=\r?\n)/y,
    headingBefore: /(?<=(?:^|\n)[+-]?([\w *|│]{0,256}))/y,
    row: /\r?\n([^\r\n]{1,4096})/y,
    delimiter: /[|│]/,
  },
  {
    headingAfter: /"?(?:[,\t]"?\w[\w ]{0,40}"?){0,32}(?=\r?\n)/y,
    headingBefore: /(?<=(?:^|\n)[+-]?((?:"?\w[\w ]{0,40}"?[,\t]){1,32}"?))/y,
    row: /\r?\n([^\r\n]{1,4096})/y,
    delimiter: /[,\t]/,
  },
  {
    headingAfter: /(?: {2,80}[A-Z][A-Z_ -]{0,256})?(?=\r?\n)/y,
    headingBefore: /(?<=(?:^|\n)((?:[A-Z][A-Z_ -]{0,256} {2})?))/y,
    row: /\r?\n([^\r\n]{1,4096})/y,
    delimiter: /(?<= ) (?=\S|$)/,
  },
  {
    headingAfter: /["`]?(?:, ?["`]?\w{1,64}["`]?){0,32}\)\s{0,8}values/iy,
    headingBefore: /(?<=\(([\w, "`]{0,512}))/y,
    row: /,?[\s+]{0,40}\(((?:[^()\n]|\([^()\n]{0,80}\)){1,4096})(?=\))/y,
    delimiter: /,/,
  },
];

const MAY_END_HEADING = /[*"` ]{0,80}(?:[|│\r\n]|(?<=  )\w|[,\t)][\w,\t"` )]{0,512}(?:\r?\n|(?<=values)))/iy;
const CELL = sticky`[ \t]{0,80}(?:${QUOTE}|\x60)?([^\s"'\x60\\]{1,4096})(?:${QUOTE}|\x60)?[ \t]*$`;

function readCell(scan: Scan, name: SecretName, cell: string, cellStart: number): void {
  CELL.lastIndex = 0;
  const value = CELL.exec(cell)?.[1];
  if (!value || lengthBeforeCommand(value) < value.length || /\(.*\)$/.test(value)) return;
  if (!isSecret(value, name, name.kind === "password" ? "likely" : "possible")) return;
  const start = cellStart + cell.indexOf(value);
  scan.add(start, start + value.length, name.kind);
}

/** Where a name heads a column, masks the cells below it that are more than a plain word. */
export function readColumn(scan: Scan, name: SecretName, nameStart: number, nameEnd: number): void {
  if ((nameStart > scan.rowsFrom && nameStart < scan.rowsUntil) || !scan.has(MAY_END_HEADING, nameEnd)) return;
  for (const { headingAfter, headingBefore, row, delimiter } of FORMATS) {
    let position = scan.has(headingAfter, nameEnd) ? headingAfter.lastIndex : -1;
    const before = position < 0 ? undefined : scan.match(headingBefore, nameStart)?.[1];
    if (before === undefined) continue;
    const start = position;
    const column = before.split(delimiter).length - 1;
    for (let match = scan.match(row, position); match; match = scan.match(row, position)) {
      const [whole, text = ""] = match;
      const cells = text.split(delimiter);
      if (cells.length <= Math.max(column, 1)) break;
      position += whole.length;
      const cellStart = position - cells.slice(column).join(" ").length;
      readCell(scan, name, cells[column] ?? "", cellStart);
      if (scan.text[position] === ")") position++;
    }
    if (position > start) [scan.rowsFrom, scan.rowsUntil] = [start, position];
  }
}
