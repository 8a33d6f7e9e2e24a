import { createInterface } from "node:readline";

/** Anything but a yes is a no, and so is the end of the input. */
export async function isConfirmed(question: string): Promise<boolean> {
  process.stdout.write(question);
  for await (const line of createInterface({ input: process.stdin })) return /^y(?:es)?$/i.test(line.trim());
  return false;
}
