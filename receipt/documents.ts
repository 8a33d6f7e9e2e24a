// Tells JSON Lines, which are read as they come, from one JSON document, which has to be held whole.
import { isBundle } from "./bundle.ts";
import { Flaw } from "./flaw.ts";
import type { Json } from "./json.ts";

/** Below the longest string that V8 can hold. */
export const MAX_DOCUMENT_BYTES = 400 * 1024 * 1024;

export type Evidence = { lines: AsyncIterable<Uint8Array> } | { document: Json };

function parsed(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function isLineOfExport(line: string): boolean {
  return line.startsWith("{") && line.endsWith("}") && !isBundle(parsed(line));
}

/** Indented receipts one after another, as `jq .` prints an export, are taken as a list. */
function documentIn(text: string): Json {
  const document = parsed(text) ?? parsed(`[${text.replace(/^\}(?=\s*\{)/gm, "},")}]`);
  if (document !== undefined) return document;
  throw new Flaw(
    "unreadable",
    "This is not valid JSON. If it was a bundle or a list of receipts, it is cut or damaged.",
  );
}

export async function evidenceIn(chunks: AsyncIterable<Uint8Array>): Promise<Evidence> {
  const source = chunks[Symbol.asyncIterator]();
  const decoder = new TextDecoder();
  let held: Uint8Array[] | undefined = [];
  let text = "";
  let bytes = 0;

  async function* replay(first: Uint8Array[]): AsyncGenerator<Uint8Array> {
    yield* first;
    yield* { [Symbol.asyncIterator]: () => source };
  }

  for (;;) {
    const { done, value = new Uint8Array() } = await source.next();
    bytes += value.length;
    if (bytes > MAX_DOCUMENT_BYTES) {
      const limit = `${MAX_DOCUMENT_BYTES / 1024 / 1024} MB`;
      throw new Flaw("unreadable", `One JSON document is limited to ${limit}. JSON Lines have no such limit.`);
    }
    const decoded = decoder.decode(value, { stream: !done });
    const piece = text === "" ? decoded.trimStart() : decoded;
    if (text === "" && /^[^{[]/.test(piece)) {
      throw new Flaw("unreadable", "This is not a bundle, a receipt, a list of receipts or JSON Lines in UTF-8.");
    }
    held?.push(value);
    const end = piece.indexOf("\n");
    if (held && (done || end >= 0)) {
      const firstLine = (text + piece.slice(0, end < 0 ? undefined : end)).trimEnd();
      if (firstLine === "" || isLineOfExport(firstLine)) return { lines: replay(held) };
      held = undefined;
    }
    text += piece;
    if (done) return { document: documentIn(text) };
  }
}
