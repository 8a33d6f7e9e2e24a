import { LIMITS } from "../emitter-sdk/limits.ts";
import { JsonSummary } from "./json-summary.ts";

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
