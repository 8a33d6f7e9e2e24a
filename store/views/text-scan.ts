// Finds the calls that may have some text. There is no index of the text: `forget` could not erase from one.
import type { Database } from "../database.ts";
import type { Connections } from "../open.ts";
import { newestOf, type Place } from "./calls.ts";
import { anyReceipt } from "./fields.ts";
import type { Filter } from "./filter.ts";
import { conditionOf, isNarrow, select } from "./selection.ts";
import { boilerplateOf, type Hint, hintFor } from "./text-hints.ts";

/** One query reads so many receipts. No transaction stays open for longer, and an abandoned search stops there. */
const STRETCH = 16_384;
/** Calls whose values are looked through at a time. */
const BATCH = 1024;
/** Of the longest words, the rarest few sieve as well as all. How rare one is, the latest receipts tell. */
const SAMPLED_WORDS = 12;
const SIEVING_WORDS = 3;
const SAMPLED_RECEIPTS = 1024;
const LAYERS = ["details", "content"];

function hasText({ inText, inValues, inFacts }: Hint): string {
  const inLayer = (table: string): string =>
    `EXISTS (SELECT 1 FROM ${table} t WHERE t.sequence = e.sequence AND ${inText("t.body")} AND ${inValues("t.body")})`;
  return anyReceipt(`(${[inFacts, ...LAYERS.map(inLayer)].join(" OR ")})`);
}

const parametersOf = (hints: Hint[]): Hint["parameters"] => Object.assign({}, ...hints.map((hint) => hint.parameters));

async function rarestFirst(database: Database, hints: Hint[]): Promise<Hint[]> {
  const sql = `SELECT json_array(${hints.map(({ inText, inFacts }) => `total(${inText("d.body")} OR ${inFacts})`).join()}) AS counts
    FROM (SELECT * FROM facts ORDER BY sequence DESC LIMIT ${SAMPLED_RECEIPTS}) e LEFT JOIN details d USING (sequence)`;
  const [row] = await select<{ counts: string }>(database, sql, {}, parametersOf(hints));
  const counts: number[] = JSON.parse(row?.counts ?? "[]");
  const countOf = (hint: Hint): number => counts[hints.indexOf(hint)] ?? 0;
  return hints.toSorted((one, other) => countOf(one) - countOf(other));
}

const IN_STRETCH = "sequence >= $low AND sequence < $high";

/** Plain scans, which are several times faster than looking up each call's details. A call may end past the stretch. */
function callsInStretch({ inText, inFacts }: Hint): string {
  const inLayers = LAYERS.map((table) => `SELECT sequence FROM ${table} WHERE ${IN_STRETCH} AND ${inText("body")}`);
  return `SELECT ifnull(call, sequence) FROM (${inLayers.join(" UNION ALL ")}) CROSS JOIN facts USING (sequence)
    UNION ALL SELECT ifnull(call, sequence) FROM facts e NOT INDEXED WHERE ${IN_STRETCH} AND ${inFacts}
    UNION ALL SELECT call FROM facts INDEXED BY facts_by_call WHERE call >= $low AND call < $high AND +sequence >= $high`;
}

const newestFirst = (one: Place, other: Place): number => other[0] - one[0] || other[1] - one[1];

/** The newest receipt, from `since` up to the time `atMost`, that is in none of these stretches. */
async function newestOutside(
  database: Database,
  stretches: number[],
  since: number,
  atMost: number,
): Promise<Place | undefined> {
  const sql = `SELECT time, sequence FROM facts INDEXED BY facts_by_time WHERE time BETWEEN ? AND ?
    AND sequence / ${STRETCH} NOT IN (SELECT value FROM json_each(?)) ORDER BY time DESC, sequence DESC LIMIT 1`;
  const row = await database.first<Record<"time" | "sequence", number>>(sql, [
    since,
    atMost,
    JSON.stringify(stretches),
  ]);
  return row && [row.time, row.sequence];
}

/** The chain is not in the order of time. So the stretch to read next is the one with the newest unread receipt. */
async function* sieveStretches(
  connections: Connections,
  filter: Filter,
  hint: Hint,
  below: Place,
): AsyncGenerator<number[]> {
  const sql = `SELECT json_group_array(json_array(f.time, f.sequence)) AS places FROM facts f NOT INDEXED
    WHERE f.sequence IN (${callsInStretch(hint)}) AND +f.sequence >= $low AND (f.time, f.sequence) < ($time, $sequence)
      AND ${conditionOf(filter)}`;
  const [time, sequence] = below;
  const { since = Number.MIN_SAFE_INTEGER, until = time } = filter;
  const read: number[] = [];
  let waiting: Place[] = [];
  let unread = await newestOutside(connections[0], read, since, Math.min(time, until));
  while (unread) {
    const batches: Promise<{ places: string }[]>[] = [];
    for (const database of connections) {
      if (!unread) break;
      const stretch = Math.floor(unread[1] / STRETCH);
      read.push(stretch);
      const bounds = { low: stretch * STRETCH, high: (stretch + 1) * STRETCH, time, sequence };
      unread = await newestOutside(database, read, since, unread[0]);
      const batch = select<{ places: string }>(database, sql, filter, { ...hint.parameters, ...bounds });
      // It is awaited below, once the other connections have their work.
      batch.catch(() => {});
      batches.push(batch);
    }
    const found = (await Promise.all(batches)).flat().flatMap((row): Place[] => JSON.parse(row.places));
    const [all, next] = [waiting.concat(found).sort(newestFirst), unread];
    waiting = next ? all.filter((place) => newestFirst(place, next) > 0) : [];
    yield all.slice(0, all.length - waiting.length).map((place) => place[1]);
  }
}

/** The first receipts of the filter's calls that may have all of `words`, newest first, in batches that may be empty. */
export async function* scanFor(
  connections: Connections,
  filter: Filter,
  words: string[],
  below: Place = [Number.MAX_SAFE_INTEGER, 0],
): AsyncGenerator<number[]> {
  const [database] = connections;
  const boilerplate = await boilerplateOf(database);
  const longest = words.toSorted((one, other) => other.length - one.length).slice(0, SAMPLED_WORDS);
  const sampled = longest.map((word, at) => hintFor(word, `word${at}`, boilerplate));
  const hints = (await rarestFirst(database, sampled)).slice(0, SIEVING_WORDS);
  const batches =
    hints[0] && !isNarrow(filter)
      ? sieveStretches(connections, filter, hints[0], below)
      : [await newestOf(database, filter, -1, below)];
  const sql = `SELECT value FROM json_each($calls) CROSS JOIN facts f ON f.sequence = value
    WHERE ${["true", ...hints.map(hasText)].join(" AND ")}`;
  const parameters = parametersOf(hints);
  for await (const calls of batches) {
    let at = 0;
    do {
      const some = JSON.stringify(calls.slice(at, (at += BATCH)));
      yield (await select<{ value: number }>(database, sql, {}, { ...parameters, calls: some })).map(
        (row) => row.value,
      );
    } while (at < calls.length);
  }
}
