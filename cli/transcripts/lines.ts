import { createReadStream } from "node:fs";
import { isObject, type JsonObject } from "../../receipt/json.ts";
import { READING } from "./limits.ts";

export interface Line {
  /** From 1. */
  number: number;
  bytes: number;
  /** The line's object, or why there is none. */
  value: JsonObject | string;
  /** It is the last, and has no line break yet. */
  isOpen: boolean;
}

const NEWLINE = 0x0a;

function parsed(text: string): Line["value"] {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : "it is not a JSON object";
  } catch {
    return "it is not valid JSON";
  }
}

/** The lines of a JSON Lines file that are not blank, in the groups that each chunk completes. */
export async function* jsonLinesOf(path: string): AsyncGenerator<Line[]> {
  let parts: Buffer[] = [];
  let [number, bytes] = [0, 0];

  function take(last: Buffer, isOpen: boolean): Line[] {
    const [earlier, length] = [parts, bytes + last.length];
    [parts, bytes, number] = [[], 0, number + 1];
    if (length > READING.lineBytes) {
      return [{ number, bytes: length, value: `it is past the limit of ${READING.lineBytes} bytes`, isOpen }];
    }
    // Trimming also takes a carriage return and a byte order mark.
    const text = (earlier.length > 0 ? Buffer.concat([...earlier, last]) : last).toString().trim();
    return text === "" ? [] : [{ number, bytes: length, value: parsed(text), isOpen }];
  }

  const chunks: AsyncIterable<Buffer> = createReadStream(path, { highWaterMark: READING.chunkBytes });
  for await (const chunk of chunks) {
    const lines: Line[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      lines.push(...take(chunk.subarray(start, end), false));
      start = end + 1;
    }
    bytes += chunk.length - start;
    if (bytes > READING.lineBytes) parts = [];
    else if (start < chunk.length) parts.push(chunk.subarray(start));
    yield lines;
  }
  yield take(Buffer.alloc(0), true);
}
