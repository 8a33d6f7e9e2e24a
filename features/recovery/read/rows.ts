// The rows of a transcript, whether it is JSON Lines, one JSON value or a session in a database.
import { readFile } from "node:fs/promises";
import type { History } from "../../../hosts/transcript/history.ts";
import { Database } from "../../../store/database.ts";
import { READING } from "../limits.ts";
import type { Transcript } from "./files.ts";
import { jsonLinesOf, type Line, parsed } from "./lines.ts";

async function* storedRows(path: string, session: string, { database: stored }: History): AsyncGenerator<Line[]> {
  const database = await Database.open(path, "read");
  try {
    let number = 0;
    for await (const page of stored?.rowsOf(database, session) ?? []) {
      yield page.map((row) => ({ number: ++number, bytes: row.length, value: parsed(row), isOpen: false }));
    }
  } finally {
    await database.close();
  }
}

async function* documentRows({ path, size }: Transcript, { rowsOfDocument }: History): AsyncGenerator<Line[]> {
  const tooLarge = `it is past the limit of ${READING.lineBytes} bytes`;
  const document = size > READING.lineBytes ? tooLarge : parsed((await readFile(path, "utf8")).trim());
  const rows = typeof document === "string" ? [document] : (rowsOfDocument?.(document) ?? []);
  yield rows.map((value, index) => ({
    number: index + 1,
    bytes: Math.round(size / rows.length),
    value,
    isOpen: false,
  }));
}

/** `place` says where a row is, for a message. */
export function rowsOf(
  transcript: Transcript,
  history: History,
): { groups: AsyncIterable<Iterable<Line>>; place: (number: number) => string } {
  const { path, session } = transcript;
  if (session !== undefined) {
    return {
      groups: storedRows(path, session, history),
      place: (number) => `${path}, message ${number} of ${session}`,
    };
  }
  if (history.rowsOfDocument && /\.json$/i.test(path)) {
    return { groups: documentRows(transcript, history), place: (number) => `${path}, record ${number}` };
  }
  return { groups: jsonLinesOf(path), place: (number) => `${path}, line ${number}` };
}
