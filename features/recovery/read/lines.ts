import { createReadStream } from "node:fs";
import { isObject, type JsonObject } from "../../../receipt/json.ts";
import { READING } from "../limits.ts";
import { partsOf } from "./damaged-line.ts";

export interface Line {
  /** From 1. */
  number: number;
  bytes: number;
  /** The line's object, or why there is none. */
  value: JsonObject | string;
  /** It is the last, and has no line break yet. */
  isOpen: boolean;
  /** It is one of several pieces of a damaged line. */
  isPart?: boolean;
}

const NEWLINE = 0x0a;
const NOT_JSON = "it is not valid JSON";

export function parsed(text: string): Line["value"] {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : "it is not a JSON object";
  } catch {
    return NOT_JSON;
  }
}

/**
 * The lines of a JSON Lines file that are not blank, in the groups that each chunk completes. A line is parsed
 * only when it is asked for, so that it dies young: take all of one group before the next.
 */
export async function* jsonLinesOf(path: string): AsyncGenerator<Iterable<Line>> {
  /** The start of a line that spans chunks. */
  let parts: Buffer[] = [];
  let partBytes = 0;
  let number = 0;

  function lineEndingWith(last: Buffer, isOpen: boolean): Line[] {
    const bytes = partBytes + last.length;
    const isTooLong = bytes > READING.lineBytes;
    // Trimming also takes a carriage return and a byte order mark.
    const text = isTooLong ? "" : (partBytes > 0 ? Buffer.concat([...parts, last]) : last).toString().trim();
    [parts, partBytes] = [[], 0];
    number += 1;
    if (isTooLong) return [{ number, bytes, value: `it is past the limit of ${READING.lineBytes} bytes`, isOpen }];
    if (text === "") return [];
    const value = parsed(text);
    if (value !== NOT_JSON) return [{ number, bytes, value, isOpen }];
    const pieces = partsOf(text);
    return pieces.map((piece) => {
      const part = parsed(piece);
      const share = Math.round((bytes * piece.length) / text.length);
      return { number, bytes: share, value: part, isOpen, isPart: pieces.length > 1 };
    });
  }

  function* linesIn(chunk: Buffer): Generator<Line> {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      yield* lineEndingWith(chunk.subarray(start, end), false);
      start = end + 1;
    }
    partBytes += chunk.length - start;
    if (partBytes > READING.lineBytes) parts = [];
    else parts.push(chunk.subarray(start));
  }

  const chunks: AsyncIterable<Buffer> = createReadStream(path, { highWaterMark: READING.chunkBytes });
  for await (const chunk of chunks) yield linesIn(chunk);
  yield lineEndingWith(Buffer.alloc(0), true);
}
