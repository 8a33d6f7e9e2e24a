import { codeOf } from "../../emitter-sdk/errors.ts";
import { type Content, sequenceOf } from "../../receipt/types.ts";
import { contentOf } from "../../store/content.ts";
import type { Database } from "../../store/database.ts";
import { callsIn, entriesOfCalls } from "../../store/views/calls.ts";
import type { Call } from "../../store/views/fold.ts";

/** A call, with the content and the event of each of its receipts. */
export interface WholeCall {
  call: Call;
  contents: Content[];
  events: string[];
}

async function wholeCallsAt(database: Database, sequences: number[]): Promise<WholeCall[]> {
  const entries = await entriesOfCalls(database, sequences);
  const receipts = entries.map(({ receipt }) => receipt);
  const events = new Map(receipts.map((receipt) => [sequenceOf(receipt), receipt.issuer.runtime.event]));
  const [calls, contents] = await Promise.all([callsIn(database, entries, sequences), contentOf(database, receipts)]);
  return calls.map((call) => ({
    call,
    contents: call.sequences.flatMap((sequence) => contents.get(sequence) ?? []),
    events: call.sequences.flatMap((sequence) => events.get(sequence) ?? []),
  }));
}

/**
 * What `use` makes of each of the calls that begin with these receipts. A damaged one gives `undefined`, and is left for
 * `verify` to name: otherwise it would make every later search fail.
 */
export async function mapCalls<Result>(
  database: Database,
  sequences: number[],
  use: (call: WholeCall) => Result,
): Promise<(Result | undefined)[]> {
  try {
    const results = new Map(
      (await wholeCallsAt(database, sequences)).map((whole) => [whole.call.sequence, use(whole)]),
    );
    return sequences.map((sequence) => results.get(sequence));
  } catch (error) {
    if (codeOf(error)?.startsWith("SQLITE_")) throw error;
    if (sequences.length === 1) return [undefined];
    return (await Promise.all(sequences.map((sequence) => mapCalls(database, [sequence], use)))).flat();
  }
}
