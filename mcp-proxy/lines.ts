import { LIMITS } from "../emitter-sdk/limits.ts";
import { PROXY_LIMITS } from "./limits.ts";

/** The only byte that ends a message. `readline` would also split at U+2028, which JSON allows in a string. */
export const NEWLINE = 0x0a;
/** A part costs far more than its bytes, where a peer writes them one by one. */
const MOST_PARTS = 65_536;

export interface Line {
  /** With its newline, if it had one. */
  bytes: Buffer;
  /** The line was past the size limit, and `bytes` is only its summary. */
  isSummary: boolean;
}

/** Cuts a stream into lines, in bounded memory. */
export class Lines {
  #parts: Buffer[] = [];
  #length = 0;
  #summary: JsonSummary | undefined;

  push(chunk: Buffer, onLine: (line: Line) => void): void {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline + 1;
      this.#add(end - start === chunk.length ? chunk : chunk.subarray(start, end));
      if (newline >= 0) this.end(onLine);
      start = end;
    }
  }

  /** Ends the line that has begun, if any. */
  end(onLine: (line: Line) => void): void {
    if (this.#length === 0) return;
    const whole = this.#parts.length === 1 ? this.#parts[0] : this.#summary?.bytes;
    const line = { bytes: whole ?? Buffer.concat(this.#parts), isSummary: this.#summary !== undefined };
    this.#parts = [];
    this.#length = 0;
    this.#summary = undefined;
    onLine(line);
  }

  #add(part: Buffer): void {
    this.#parts.push(part);
    this.#length += part.length;
    if (this.#parts.length >= MOST_PARTS) this.#parts = [Buffer.concat(this.#parts)];
    if (this.#length <= LIMITS.eventBytes) return;
    this.#summary ??= new JsonSummary();
    for (const earlier of this.#parts.splice(0)) this.#summary.push(earlier);
  }
}

const [QUOTE, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');
/** The members that lead to a message's id, method, tool and call id. */
const ENTERED = /"(params|result|_meta)"\s*:\s*$/;

/**
 * Reads JSON that is too large to keep, and gives the same JSON with its long strings and inner
 * containers emptied. A message's id may well come after its bulk, so its start alone would not do.
 */
export class JsonSummary {
  readonly #kept = Buffer.allocUnsafe(PROXY_LIMITS.summaryBytes);
  #length = 0;
  #depth = 0;
  /** The depth of the container that is being emptied, or 0. */
  #emptying = 0;
  #isBatch = false;
  /** Where the content of the open string starts in what is kept, or -1 outside a string. */
  #stringStart = -1;
  #isLongString = false;
  #isEscaped = false;

  push(chunk: Buffer): this {
    for (let at = 0; at < chunk.length; at += 1) {
      const byte = chunk[at] ?? 0;
      if (this.#stringStart < 0) this.#readStructure(byte);
      else this.#readString(byte);
    }
    return this;
  }

  /** Not JSON if the input was not, or if even its summary is too large. */
  get bytes(): Buffer {
    return this.#kept.subarray(0, this.#length);
  }

  #readString(byte: number): void {
    if (byte === QUOTE && !this.#isEscaped) {
      if (this.#isLongString) this.#length = this.#stringStart;
      this.#stringStart = -1;
      this.#isLongString = false;
    } else {
      this.#isEscaped = byte === BACKSLASH && !this.#isEscaped;
      this.#isLongString ||= this.#length - this.#stringStart > PROXY_LIMITS.summaryStringBytes;
    }
    if (!this.#isLongString) this.#keep(byte);
  }

  #readStructure(byte: number): void {
    if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
      if (this.#depth === this.#emptying) this.#emptying = 0;
      this.#depth -= 1;
    }
    const opens = byte === OPEN_ARRAY || byte === OPEN_OBJECT;
    const empties = opens && this.#emptying === 0 && !this.#enters(byte);
    this.#keep(byte);
    if (opens) this.#depth += 1;
    if (empties) this.#emptying = this.#depth;
    if (byte === QUOTE) this.#stringStart = this.#length;
  }

  #enters(byte: number): boolean {
    if (this.#depth === 0) this.#isBatch = byte === OPEN_ARRAY;
    if (this.#depth <= (this.#isBatch ? 1 : 0)) return true;
    return byte === OPEN_OBJECT && ENTERED.test(this.#kept.toString("latin1", this.#length - 32, this.#length));
  }

  #keep(byte: number): void {
    if (this.#emptying === 0 && this.#length < this.#kept.length) this.#kept[this.#length++] = byte;
  }
}
