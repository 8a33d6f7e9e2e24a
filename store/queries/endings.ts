import { type Entry, sequenceOf } from "../../receipt/types.ts";
import type { Database } from "../database.ts";
import { entriesIn } from "../entries.ts";
import { callsAt } from "../views/calls.ts";
import type { Call } from "../views/fold.ts";

export interface EndedCall {
  call: Call;
  ending: Entry;
}

const isEnding = (row: string): string => `(${row}.status != 'pending' OR ${row}.ending IS NOT NULL)`;

// A call ends once, with its first ending. Where the agent's side saw it too, the proxy's ending does not count.
const ENDINGS = `SELECT sequence FROM facts f
  WHERE sequence > ? AND sequence <= ? AND tool IS NOT NULL AND call IS NOT NULL AND ${isEnding("f")}
    AND NOT EXISTS (
      SELECT 1 FROM facts e INDEXED BY facts_by_call
      WHERE e.call = f.call AND e.sequence < f.sequence
        AND iif(e.channel = 'mcp', f.channel = 'mcp' AND ${isEnding("e")}, f.channel = 'mcp' OR ${isEnding("e")})
    )`;

/** The calls that ended with a receipt after `after`, up to `last`. */
export async function callsEndedIn(database: Database, after: number, last: number): Promise<EndedCall[]> {
  const endings = await entriesIn(database, ENDINGS, [after, last]);
  const calls = await callsAt(
    database,
    endings.map(({ receipt }) => sequenceOf(receipt)),
  );
  return endings.flatMap((ending, index) => (calls[index] ? [{ call: calls[index], ending }] : []));
}
