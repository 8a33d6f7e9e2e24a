// Finds the calls that may have some text. There is no index of the text: `forget` could not erase from one.
import type { Database } from "../database.ts";
import type { Connections } from "../open.ts";
import { newestOf, type Place } from "./calls.ts";
import type { Filter } from "./filter.ts";
import { type ReceiptText, rowsIn, selectionOfColumns, TEXT_COLUMNS } from "./receipt-texts.ts";
import { conditionOf, globFor, isNarrow, select } from "./selection.ts";
import { boilerplateOf, type Hint, hintFor } from "./text-hints.ts";

/** One query reads so many receipts. No transaction stays open for longer, and an abandoned search stops there. */
const STRETCH = 8192;
/** The rarest few words sieve as well as all. How rare one is, the latest receipts tell. */
const SIEVING_WORDS = 6;
const SAMPLED_RECEIPTS = 1024;
const LAYERS = ["details", "content"];

/** A call, with the first of its details that are kept. Those are read only where `pieces` are asked for. */
export type Candidate = ReceiptText & { time: number };

export interface Sieve {
  words: string[];
  /** What the first kept details of a call must have. */
  pieces: string[];
  /** Those of the calls which SQL has passed that are worth reading. */
  narrow: (database: Database, calls: Candidate[]) => Promise<Candidate[]>;
}

const IN_STRETCH = "sequence >= $low AND sequence < $high";
const FIRST_KEPT = `iif(d.body >= '!', d.body, (SELECT body FROM facts e INDEXED BY facts_by_call
  CROSS JOIN details USING (sequence) WHERE e.call = f.call AND body >= '!'))`;

/** That one of the receipts of the call `f` may have it. */
function callMayHave({ inText, inFacts }: Hint): string {
  const inLayers = LAYERS.map((table) => `EXISTS (SELECT 1 FROM ${table} WHERE sequence = f.sequence AND ${inText})`);
  const has = [inFacts, ...inLayers].join(" OR ");
  return `(${has} OR EXISTS (SELECT 1 FROM facts e INDEXED BY facts_by_call WHERE e.call = f.call AND e.sequence > f.sequence
    AND (SELECT ${has} FROM facts f WHERE f.sequence = e.sequence)))`;
}

/** Plain scans, which are several times faster than looking up each call's details. A call may end past the stretch. */
function callsInStretch({ inText, inFacts }: Hint): string {
  const inLayers = LAYERS.map((table) => `SELECT sequence FROM ${table} WHERE ${IN_STRETCH} AND ${inText}`);
  return `SELECT ifnull(call, sequence) FROM (${inLayers.join(" UNION ALL ")}) CROSS JOIN facts USING (sequence)
    UNION ALL SELECT ifnull(call, sequence) FROM facts f NOT INDEXED WHERE ${IN_STRETCH} AND ${inFacts}
    UNION ALL SELECT call FROM facts INDEXED BY facts_by_call WHERE call >= $low AND call < $high AND +sequence >= $high`;
}

/** Braces can part a name, as in `tax.{js,bak}`. Those of JSON stand before a quote. */
const hasPiece = (details: string, at: number): string =>
  `${details} GLOB $parted${at} AND ($parted${at} = $piece${at} OR ${details} GLOB $piece${at} OR ${details} GLOB '*{[^"}]*')`;

/** How many of the latest receipts meet each condition. */
async function sampledCounts(
  database: Database,
  conditions: string[],
  parameters: Hint["parameters"],
): Promise<number[]> {
  const sql = `SELECT json_array(${conditions.map((condition) => `total(${condition})`).join()}) AS counts
    FROM (SELECT * FROM facts ORDER BY sequence DESC LIMIT ${SAMPLED_RECEIPTS}) f LEFT JOIN details USING (sequence)`;
  const [row] = await select<{ counts: string }>(database, sql, {}, parameters);
  return JSON.parse(row?.counts ?? "[]");
}

/** The query for the candidates among the `$calls` of a narrow filter, or else in a stretch. */
async function queryFor(
  database: Database,
  filter: Filter,
  { words, pieces }: Sieve,
): Promise<[string, Hint["parameters"]]> {
  const boilerplate = await boilerplateOf(database);
  const hints = words.map((word, at) => hintFor(word, `word${at}`, boilerplate));
  const globs = Object.fromEntries(
    pieces.flatMap((piece, at) => [
      [`piece${at}`, globFor(piece)],
      [`parted${at}`, globFor(piece).replace(/(?<=\w)[._-](?=\w)/g, "*")],
    ]),
  );
  const parameters = Object.assign({}, globs, ...hints.map((hint) => hint.parameters));
  const tests = [
    ...hints.map((hint) => ({ hint, sampled: `${hint.inText} OR ${hint.inFacts}`, ofCall: callMayHave(hint) })),
    ...pieces.map((_, at) => ({ hint: undefined, sampled: hasPiece("body", at), ofCall: hasPiece(FIRST_KEPT, at) })),
  ];
  const counts = await sampledCounts(
    database,
    tests.map(({ sampled }) => sampled),
    parameters,
  );
  const rarest = tests
    .map((test, at) => ({ ...test, count: counts[at] ?? 0 }))
    .sort((one, other) => one.count - other.count)
    .filter(({ hint }, at) => at < (hint ? SIEVING_WORDS : 1));
  const scanned = isNarrow(filter) ? undefined : rarest[0]?.hint;
  const ofStretch = scanned
    ? `f.sequence IN (${callsInStretch(scanned)}) AND +f.sequence >= $low`
    : "f.sequence >= $low AND f.sequence < $high";
  const conditions = [
    isNarrow(filter)
      ? "f.sequence IN (SELECT value FROM json_each($calls))"
      : `${ofStretch} AND ${conditionOf(filter)}`,
    "(f.time, f.sequence) < ($time, $sequence)",
    ...rarest.slice(scanned ? 1 : 0).map(({ ofCall }) => ofCall),
  ];
  const ofPath = pieces.length > 0 ? { ...TEXT_COLUMNS, details: FIRST_KEPT } : { call: "f.sequence" };
  const sql = `SELECT ${selectionOfColumns({ ...ofPath, time: "f.time" })}
    FROM facts f NOT INDEXED LEFT JOIN details d USING (sequence) WHERE ${conditions.join(" AND ")}`;
  return [sql, parameters];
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
    AND sequence / ${STRETCH} != ? AND sequence / ${STRETCH} NOT IN (SELECT value FROM json_each(?)) ORDER BY time DESC, sequence DESC LIMIT 1`;
  const row = await database.first<Record<"time" | "sequence", number>>(sql, [
    since,
    atMost,
    stretches.at(-1) ?? -1,
    JSON.stringify(stretches),
  ]);
  return row && [row.time, row.sequence];
}

/** The chain is not in the order of time. So the stretch to read next is the one with the newest unread receipt. */
async function* stretchesOf(
  database: Database,
  since: number,
  until: number,
): AsyncGenerator<[number, Place | undefined]> {
  const read: number[] = [];
  for (let unread = await newestOutside(database, read, since, until); unread; ) {
    const stretch = Math.floor(unread[1] / STRETCH);
    read.push(stretch);
    unread = await newestOutside(database, read, since, unread[0]);
    yield [stretch, unread];
  }
}

/** The first receipts of the filter's calls that pass the sieve, newest first, in batches that may be empty. */
export async function* scanFor(
  [database, ...others]: Connections,
  filter: Filter,
  sieve: Sieve,
  [time, sequence]: Place = [Number.MAX_SAFE_INTEGER, 0],
): AsyncGenerator<number[]> {
  const [sql, parameters] = await queryFor(database, filter, sieve);
  const placesIn = async (connection: Database, part: Hint["parameters"]): Promise<Place[]> => {
    const calls = rowsIn<Candidate>(await select(connection, sql, filter, { ...parameters, ...part, time, sequence }));
    return (await sieve.narrow(connection, calls)).map((call) => [call.time, call.call]);
  };
  if (isNarrow(filter)) {
    const all = await newestOf(database, filter, -1, [time, sequence]);
    for (let at = 0; at < all.length; at += STRETCH) {
      const places = await placesIn(database, { calls: JSON.stringify(all.slice(at, at + STRETCH)) });
      yield places.sort(newestFirst).map((place) => place[1]);
    }
    return;
  }
  const { since = Number.MIN_SAFE_INTEGER, until = time } = filter;
  const running: [found: Promise<Place[]>, unread: Place | undefined][] = [];
  let [waiting, started]: [Place[], number] = [[], 0];
  try {
    for await (const [stretch, unread] of stretchesOf(database, since, Math.min(time, until))) {
      const bounds = { low: stretch * STRETCH, high: (stretch + 1) * STRETCH };
      const found = placesIn(others[started++ % others.length] ?? database, bounds);
      // It is awaited below, in its turn.
      found.catch(() => {});
      running.push([found, unread]);
      while (running.length >= (unread ? Math.max(others.length, 1) : 1)) {
        const [first, next] = running.shift() ?? [[]];
        const all = waiting.concat(await first).sort(newestFirst);
        waiting = next ? all.filter((place) => newestFirst(place, next) > 0) : [];
        yield all.slice(0, all.length - waiting.length).map((place) => place[1]);
      }
    }
  } finally {
    await Promise.allSettled(running.map(([found]) => found));
  }
}
