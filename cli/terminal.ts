// Output. Recorded text is untrusted, and goes through `printable` or `jsonLine` on its way to a terminal.
import { once } from "node:events";
import { styleText } from "node:util";

/** Controls, which a terminal would obey, and the invisible characters that reorder or hide text. */
const UNSAFE = /[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]/g;
const NAMED = new Map([
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
]);
const PROGRESS_EVERY_MS = 100;

function escaped(character: string): string {
  return NAMED.get(character) ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** One line of inert text. Applied to JSON text of one line, it leaves the same JSON value. */
export function printable(text: string): string {
  return text.replace(UNSAFE, escaped);
}

export function jsonLine(value: unknown): string {
  return printable(JSON.stringify(value));
}

export function jsonBlock(value: unknown): string {
  return JSON.stringify(value, null, 2).split("\n").map(printable).join("\n");
}

export function shortened(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, width - 1).toWellFormed()}…`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

export function styled(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** Prints lines, and waits for a slow reader, so that memory stays flat. */
export async function print(...lines: string[]): Promise<void> {
  if (lines.length > 0 && !process.stdout.write(`${lines.join("\n")}\n`)) await once(process.stdout, "drain");
}

/** Rows of cells that are already printable, in aligned columns. */
export function columns(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, at) =>
    rows.reduce((widest, row) => Math.max(widest, row[at]?.length ?? 0), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

/** One line on stderr that is rewritten as work goes on. It shows on a terminal only. */
export class Progress {
  #shownAt = performance.now();

  show(text: string): void {
    if (!process.stderr.isTTY || performance.now() - this.#shownAt < PROGRESS_EVERY_MS) return;
    this.#shownAt = performance.now();
    process.stderr.write(`\r${text}\x1b[K`);
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
  }
}
