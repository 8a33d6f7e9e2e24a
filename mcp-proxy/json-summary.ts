import {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  type JsonListener,
  JsonScanner,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
} from "../emitter-sdk/json-scanner.ts";
import { PROXY_LIMITS } from "./limits.ts";

/** The members that lead to a message's id, method, tool and call id. */
const ENTERED = /"(params|result|_meta)"\s*:\s*$/;

/**
 * Reads JSON that is too large to keep, and gives the same JSON with its long strings and inner
 * containers emptied. A message's id may well come after its bulk, so its start alone would not do.
 */
export class JsonSummary implements JsonListener {
  readonly #scanner = new JsonScanner(PROXY_LIMITS.summaryStringBytes);
  readonly #kept = Buffer.allocUnsafe(PROXY_LIMITS.summaryBytes);
  #length = 0;
  /** The depth of the container that is being emptied, or 0. */
  #emptying = 0;
  #isBatch = false;

  push(chunk: Buffer): this {
    this.#scanner.push(chunk, this);
    return this;
  }

  /** Not JSON if the input was not, or if even its summary is too large. */
  get bytes(): Buffer {
    return this.#kept.subarray(0, this.#length);
  }

  onString(length: number): void {
    if (this.#emptying > 0) return;
    this.#keep(QUOTE);
    if (length <= PROXY_LIMITS.summaryStringBytes)
      this.#length += this.#scanner.content().copy(this.#kept, this.#length);
    this.#keep(QUOTE);
  }

  onSyntax(byte: number, depth: number): void {
    if (depth === this.#emptying && (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT)) this.#emptying = 0;
    if (this.#emptying > 0) return;
    if ((byte === OPEN_ARRAY || byte === OPEN_OBJECT) && !this.#enters(byte, depth)) this.#emptying = depth;
    this.#keep(byte);
  }

  #enters(byte: number, depth: number): boolean {
    if (depth === 1) this.#isBatch = byte === OPEN_ARRAY;
    if (depth <= (this.#isBatch ? 2 : 1)) return true;
    return byte === OPEN_OBJECT && ENTERED.test(this.#kept.toString("latin1", this.#length - 32, this.#length));
  }

  #keep(byte: number): void {
    if (this.#length < this.#kept.length) this.#kept[this.#length++] = byte;
  }
}
