import { canonical } from "./canonical.ts";
import { Flaw } from "./flaw.ts";
import { isObject, type Json } from "./json.ts";
import { parseJson } from "./parse.ts";
import type { Verifier } from "./verifier.ts";

const MAX_LINE_LENGTH = 32 * 1024 * 1024;

/** The lines that each chunk of UTF-8 completes. Only LF ends a line: JSON may hold a raw U+2028. */
export async function* linesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of chunks) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    yield lines;
    if (rest.length > MAX_LINE_LENGTH)
      throw new Flaw("malformed", `A line is past the limit of ${MAX_LINE_LENGTH} characters.`);
  }
  yield [rest + decoder.decode()];
}

export function canonicalOrFlaw(value: Json, sequence: number): string {
  try {
    return canonical(value);
  } catch {
    throw new Flaw("malformed", "it is nested too deeply", sequence);
  }
}

/** The parts of a receipt, or of `{receipt, details}`. */
export function entryIn(value: Json): { receipt: Json; details: Json | undefined } {
  const isEntry = isObject(value) && value.proof === undefined && value.receipt !== undefined;
  return isEntry ? { receipt: value.receipt ?? null, details: value.details } : { receipt: value, details: undefined };
}

export function addEntry(verifier: Verifier, value: Json): void {
  const sequence = verifier.size + 1;
  const { receipt, details } = entryIn(value);
  const detailsText = details === undefined || details === null ? details : canonicalOrFlaw(details, sequence);
  verifier.add(canonicalOrFlaw(receipt, sequence), detailsText, receipt);
}

/** Feeds one line of an export to a verifier: a receipt, `{receipt, details}`, or nothing but blank space. */
export function addLine(verifier: Verifier, line: string): void {
  const text = line.trim();
  if (text !== "") addEntry(verifier, parseJson(text, verifier.size + 1));
}
