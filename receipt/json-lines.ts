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

function canonicalOrFlaw(value: Json, sequence: number): string {
  try {
    return canonical(value);
  } catch {
    throw new Flaw("malformed", "it is nested too deeply", sequence);
  }
}

/** Feeds one line of an export to a verifier: a receipt, `{receipt, details}`, or nothing but blank space. */
export function addLine(verifier: Verifier, line: string): void {
  const text = line.trim();
  if (text === "") return;
  const sequence = verifier.size + 1;
  if (sequence === 1 && !(text.startsWith("{") && text.endsWith("}"))) {
    throw new Flaw("unreadable", "This is not JSON Lines, with one receipt on each line.");
  }
  const value = parseJson(text, sequence);
  const isEntry = isObject(value) && value.proof === undefined && value.receipt !== undefined;
  const { receipt = null, details } = isEntry ? value : { receipt: value, details: undefined };
  const detailsText = details === undefined || details === null ? details : canonicalOrFlaw(details, sequence);
  verifier.add(canonicalOrFlaw(receipt, sequence), detailsText, receipt);
}
