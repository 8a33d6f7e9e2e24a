import { InputError } from "../common/errors.ts";
import { wordsFor } from "../common/failure-words.ts";
import { printable } from "../common/terminal.ts";

/** Sets the exit code too: 2 for wrong usage or unreadable input, 1 for any other failure. */
export function reportFailure(error: unknown): void {
  process.stderr.write(`receipts: ${wordsFor(error).split("\n").map(printable).join("\n")}\n`);
  process.exitCode = error instanceof InputError ? 2 : 1;
}
