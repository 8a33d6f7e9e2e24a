import { writeSync } from "node:fs";
import { print, printable } from "../common/terminal.ts";

/** Setup's lines hold paths, and so may hold anything. */
export function say(...lines: string[]): Promise<void> {
  return print(...lines.map(printable));
}

/** For `receipts run`, whose stdout is its command's. A closed stream must not keep it from writing the evidence. */
export function warn(line: string): void {
  try {
    writeSync(2, `receipts: ${printable(line)}\n`);
  } catch {
    // Nobody is listening any more.
  }
}
