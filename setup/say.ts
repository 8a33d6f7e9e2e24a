import { print, printable } from "../common/terminal.ts";

/** Setup's lines hold paths, and so may hold anything. */
export function say(...lines: string[]): Promise<void> {
  return print(...lines.map(printable));
}
