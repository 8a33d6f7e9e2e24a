// Reads JSON of any length a value at a time. Unlike `JSON.parse`, which keeps the last of two members with one name,
// it refuses them: another reader might keep the first, and so see something that was never verified.
import type { Json } from "./json.ts";

export const MB = 1024 * 1024;
const MAX_VALUE_LENGTH = 32 * MB;
/** Well above the deepest event that is recorded, and well below what overflows the stack. */
const MAX_DEPTH = 1000;
const OPENING_LENGTH = MB / 4;

/** Its message says what is wrong with a value, as in "it is not JSON". */
export class JsonError extends Error {}

export class RepeatedMember extends JsonError {
  /** The value that it lies in, as `JSON.parse` reads that. */
  readonly value: Json;

  constructor(name: string, value: Json = null) {
    super(`it has the member "${name.slice(0, 80)}" twice`);
    this.value = value;
  }
}

function parse(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    throw new JsonError("it is not JSON");
  }
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === "\\") backslashes += 1;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

/** How long the value is that `text` begins with. `undefined` if it goes on. Its syntax is left to `JSON.parse`. */
function scanValue(text: string): { length: number; repeated?: string } | undefined {
  if (!/^["[{]/.test(text)) {
    const length = text.search(/[\s,\]}]/);
    return length < 0 ? undefined : { length };
  }
  const open: Set<Json>[] = [];
  let lastString = "";
  let repeated: string | undefined;
  for (let at = 0; at < text.length; at += 1) {
    const character = text[at];
    if (character === '"') {
      const start = at + 1;
      at = closingQuote(text, at);
      lastString = text.slice(start, at);
    } else if (character === ":") {
      const name = lastString.includes("\\") ? parse(`"${lastString}"`) : lastString;
      if (open.at(-1)?.has(name)) repeated ??= lastString;
      open.at(-1)?.add(name);
      lastString = "";
    } else if (character === "{" || character === "[") {
      if (open.push(new Set()) > MAX_DEPTH) throw new JsonError("it is nested too deeply");
    } else if (character === "}" || character === "]") {
      open.pop();
    }
    if (open.length === 0 && at < text.length) return { length: at + 1, repeated };
  }
  return undefined;
}

export class JsonReader {
  /** The start of the text, as far as it has been read. */
  opening = "";
  readonly #chunks: AsyncIterator<Uint8Array>;
  readonly #decoder = new TextDecoder();
  #unread = "";

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** The next characters after any blank space, without taking them. Empty at the end. */
  async peek(length = 1): Promise<string> {
    this.#unread = this.#unread.trimStart();
    while (this.#unread.length < length && (await this.#readMore()));
    return this.#unread.slice(0, length);
  }

  async value(limit = MAX_VALUE_LENGTH): Promise<Json> {
    await this.peek();
    let found = scanValue(this.#unread);
    while (!found && this.#unread.length <= limit) {
      // Twice as much each time, so that a long value is not scanned again for each chunk.
      const wanted = Math.min(2 * this.#unread.length, limit) + 1;
      const isAtEnd = (await this.peek(wanted)).length < wanted;
      found = scanValue(this.#unread) ?? (isAtEnd ? { length: this.#unread.length } : undefined);
    }
    if (!found) throw new JsonError(`it is past the limit of ${limit / MB} MB`);
    const value = parse(this.#unread.slice(0, found.length));
    if (found.repeated !== undefined) throw new RepeatedMember(found.repeated, value);
    this.#unread = this.#unread.slice(found.length);
    return value;
  }

  /** The items of the array that comes next. */
  async *items(): AsyncGenerator<Json> {
    for await (const _ of this.#between("[", "]")) yield await this.value();
  }

  /** The names in the object that comes next. After each one, the caller reads its value. */
  async *members(): AsyncGenerator<string> {
    const names = new Set<string>();
    for await (const _ of this.#between("{", "}")) {
      const name = await this.value();
      if (typeof name !== "string") throw new JsonError("it is not JSON");
      if (names.has(name)) throw new RepeatedMember(name);
      names.add(name);
      await this.#expect(":");
      yield name;
    }
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }

  /** Yields at the start of each part of a list with commas. */
  async *#between(opening: string, closing: string): AsyncGenerator<void> {
    await this.#expect(opening);
    for (let isFirst = true; (await this.peek()) !== closing; isFirst = false) {
      if (!isFirst) await this.#expect(",");
      yield;
    }
    await this.#expect(closing);
  }

  async #expect(character: string): Promise<void> {
    if ((await this.peek()) !== character) throw new JsonError("it is not JSON");
    this.#unread = this.#unread.slice(1);
  }

  async #readMore(): Promise<boolean> {
    const { done, value } = await this.#chunks.next();
    const text = this.#decoder.decode(value, { stream: !done });
    if (this.opening.length < OPENING_LENGTH) this.opening += text;
    this.#unread += this.#unread === "" ? text.trimStart() : text;
    return !done;
  }
}
