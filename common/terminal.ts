// Output. Recorded text is untrusted, and goes through `printable` or `jsonLine` on its way to a terminal.
import { once } from "node:events";
import { styleText } from "node:util";
import { printable } from "../receipt/text.ts";

export { counted, printable, shortened } from "../receipt/text.ts";

const PROGRESS_EVERY_MS = 100;

export function jsonLine(value: unknown): string {
  return printable(JSON.stringify(value));
}

export function jsonBlock(value: unknown): string {
  return JSON.stringify(value, null, 2).split("\n").map(printable).join("\n");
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
