// Walks JSON that can't be parsed: it is cut short, too deep, or too large to hold. It checks nothing, and imports
// nothing, so that the native hook can use it.

export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;
export const COLON = 0x3a;
export const COMMA = 0x2c;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;

export interface JsonListener {
  /** A byte outside any string. `depth` counts the containers around it, and a bracket is inside its own. */
  onSyntax: (byte: number, depth: number) => void;
  /** A key or a string has ended, which had `length` bytes between its quotes. `content` gives them. */
  onString: (length: number, depth: number) => void;
}

/** Takes the text in chunks that may part anywhere. Its memory does not grow with the text. */
export class JsonScanner {
  private readonly keptBytes: number;
  private depth = 0;
  private inString = false;
  /** Whether the last chunk ended in a backslash that escapes the next byte. */
  private isEscaped = false;
  private length = 0;
  /** The current string is `earlier`, from chunks that are over, and then this part of the current chunk. */
  private earlier: Buffer = Buffer.alloc(0);
  private chunk: Buffer = Buffer.alloc(0);
  private start = 0;
  private end = 0;

  /** `keptBytes` is how much of a string's start `content` gives. */
  constructor(keptBytes: number) {
    this.keptBytes = keptBytes;
  }

  push(chunk: Buffer, listener: JsonListener): void {
    this.chunk = chunk;
    let at = 0;
    while (at < chunk.length) {
      at = this.inString ? this.readString(chunk, at, listener) : this.readSyntax(chunk, at, listener);
    }
  }

  /** During `onString`: the start of that string, with its escapes as they are written. */
  content(): Buffer {
    const end = Math.min(this.end, this.start + this.keptBytes - this.earlier.length);
    return Buffer.concat([this.earlier, this.chunk.subarray(this.start, end)]);
  }

  private readSyntax(chunk: Buffer, from: number, listener: JsonListener): number {
    for (let at = from; at < chunk.length; at++) {
      const byte = chunk[at] ?? 0;
      if (byte === QUOTE) {
        this.inString = true;
        this.length = 0;
        return at + 1;
      }
      if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) this.depth++;
      listener.onSyntax(byte, this.depth);
      if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) this.depth--;
    }
    return chunk.length;
  }

  /** Goes from quote to quote, since most of a large text is inside strings. */
  private readString(chunk: Buffer, from: number, listener: JsonListener): number {
    const first = this.isEscaped ? from + 1 : from;
    let quote = chunk.indexOf(QUOTE, first);
    while (quote >= 0 && followsEscape(chunk, first, quote)) quote = chunk.indexOf(QUOTE, quote + 1);

    this.start = from;
    this.end = quote < 0 ? chunk.length : quote;
    this.length += this.end - from;
    this.inString = quote < 0;
    this.isEscaped = this.inString && followsEscape(chunk, first, chunk.length);
    if (this.inString) {
      if (this.earlier.length < this.keptBytes) this.earlier = this.content();
      return chunk.length;
    }
    listener.onString(this.length, this.depth);
    if (this.earlier.length > 0) this.earlier = Buffer.alloc(0);
    return quote + 1;
  }
}

/** Whether an odd number of backslashes comes just before `at`, none of them before `first`. */
function followsEscape(chunk: Buffer, first: number, at: number): boolean {
  let before = at;
  while (before > first && chunk[before - 1] === BACKSLASH) before--;
  return (at - before) % 2 === 1;
}
