import type { Writable } from "node:stream";
import { PROXY_LIMITS } from "./limits.ts";
import { NEWLINE } from "./lines.ts";

/** Where one direction's bytes leave. Once the reader is gone, they are dropped. */
export class Output {
  readonly #stream: Writable;
  readonly #onChange: () => void;
  #isGone = false;
  #isMidLine = false;
  #inserted = "";

  /** `onChange` is called when it is full, when there is room again, and when the reader goes. */
  constructor(stream: Writable, onChange: () => void) {
    this.#stream = stream;
    this.#onChange = onChange;
    stream.on("drain", onChange).on("error", () => {
      this.#isGone = true;
      onChange();
    });
  }

  get isGone(): boolean {
    return this.#isGone;
  }

  get isFull(): boolean {
    return !this.#isGone && this.#stream.writableNeedDrain;
  }

  get unwrittenBytes(): number {
    return this.#isGone ? 0 : this.#stream.writableLength + this.#inserted.length;
  }

  write(chunk: Buffer): void {
    if (this.#isGone) return;
    const lineEnd = this.#inserted === "" ? 0 : chunk.indexOf(NEWLINE) + 1;
    if (lineEnd === 0) this.#stream.write(chunk);
    else {
      this.#stream.write(
        Buffer.concat([chunk.subarray(0, lineEnd), Buffer.from(this.#inserted), chunk.subarray(lineEnd)]),
      );
      this.#inserted = "";
    }
    this.#isMidLine = chunk[chunk.length - 1] !== NEWLINE;
    if (this.isFull) this.#onChange();
  }

  /** Adds a line of the proxy's own, never inside another. */
  insert(line: string): void {
    if (this.#isMidLine) this.#inserted += `${line}\n`;
    else this.write(Buffer.from(`${line}\n`));
  }

  /** No more will be written, so a line that waits for the end of another must wait no longer. */
  finish(): void {
    if (this.#inserted !== "") this.write(Buffer.of(NEWLINE));
  }
}

/** One inert line on stderr. A client that never reads that must not make the proxy grow. */
export function warn(text: string): void {
  if (process.stderr.writableLength > PROXY_LIMITS.unreadWarningBytes) return;
  process.stderr.write(`receipts: ${text.replace(/\p{C}/gu, "?")}\n`);
}
