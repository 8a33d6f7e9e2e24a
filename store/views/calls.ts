// The lists of every view. They are in the order in which the calls began, whenever those were recorded.
import { grouped } from "../../common/grouped.ts";
import type { PlacedEntry } from "../../hosts/recorded.ts";
import { type Content, sequenceOf } from "../../receipt/types.ts";
import { contentOf } from "../content.ts";
import type { Database } from "../database.ts";
import { entriesIn } from "../entries.ts";
import { recoveriesIn } from "./fields.ts";
import type { Filter } from "./filter.ts";
import { type Call, fold } from "./fold.ts";
import { select, selectionOf } from "./selection.ts";

const PAGE_CALLS = 256;

/** Where a call stands in a list: the time and the sequence of its first receipt. */
export type Place = [time: number, sequence: number];

export const placeOf = ({ time, sequence }: Call): Place => [Date.parse(time), sequence];

/** The first receipts of the filter's calls, newest first. `below` continues a list past that place. */
export async function newestOf(database: Database, filter: Filter, limit = -1, below?: Place): Promise<number[]> {
  const { from, where } = selectionOf(filter);
  const [time = Number.MAX_SAFE_INTEGER, sequence = 0] = below ?? [];
  const sql = `SELECT json_group_array(sequence) AS list FROM (SELECT f.sequence FROM ${from}
    WHERE f.time <= $time AND (f.time < $time OR f.sequence < $sequence) AND ${where}
    ORDER BY f.time DESC, f.sequence DESC LIMIT $limit)`;
  const [row] = await select<{ list: string }>(database, sql, filter, { time, sequence, limit });
  return JSON.parse(row?.list ?? "[]");
}

/** By gap of these sessions, the call that has made up for it. */
export async function recoveriesOf(database: Database, sessions: string[]): Promise<Map<number, number>> {
  if (sessions.length === 0) return new Map();
  const sql = recoveriesIn("SELECT value FROM json_each(?)");
  const rows = await database.all<Record<"gap" | "call", number>>(sql, [JSON.stringify(sessions)]);
  return new Map(rows.map(({ gap, call }) => [gap, call]));
}

/** All receipts of the calls that these receipts belong to, oldest first. */
export function entriesOfCalls(database: Database, sequences: number[]): Promise<PlacedEntry[]> {
  const selection = `SELECT value FROM json_each(?1) UNION SELECT e.sequence FROM json_each(?1)
    CROSS JOIN facts f ON f.sequence = value CROSS JOIN facts e INDEXED BY facts_by_call USING (call)`;
  return entriesIn(database, selection, [JSON.stringify(sequences)]);
}

/** The calls that these receipts belong to, in the same order. */
export async function callsAt(database: Database, sequences: number[]): Promise<Call[]> {
  return callsIn(database, await entriesOfCalls(database, sequences), sequences);
}

/** `callsAt`, where their entries are read already. */
export async function callsIn(database: Database, entries: PlacedEntry[], sequences: number[]): Promise<Call[]> {
  const byCall = grouped(entries, ({ call, receipt }) => call ?? sequenceOf(receipt));
  const bySequence = new Map(
    [...byCall.values()].flatMap((all) => all.map(({ receipt }) => [sequenceOf(receipt), all])),
  );
  const calls = sequences.flatMap((sequence) => {
    const [first, ...later] = bySequence.get(sequence) ?? [];
    return first ? [fold(first, later)] : [];
  });
  const gaps = calls.filter((call) => call.missed);
  const recoveries = await recoveriesOf(
    database,
    gaps.flatMap((gap) => gap.session_id ?? []),
  );
  for (const gap of gaps) gap.recovered_by = recoveries.get(gap.sequence);
  return calls;
}

/** The content of those of these receipts that still have some, by sequence. */
export async function contentAt(database: Database, sequences: number[]): Promise<Map<number, Content>> {
  const selection = "SELECT sequence FROM content WHERE sequence IN (SELECT value FROM json_each(?))";
  const receipts = (await entriesIn(database, selection, [JSON.stringify(sequences)])).map(({ receipt }) => receipt);
  return contentOf(database, receipts);
}

/** The content of those of these that are a prompt or a turn's end, which have nothing else to show in a list. */
export function wordsOf(database: Database, calls: Call[]): Promise<Map<number, Content>> {
  const spoken = calls.filter(({ role }) => role === "prompt" || role === "turn-end");
  return contentAt(
    database,
    spoken.map((call) => call.sequence),
  );
}

/** As many at a time as are worth reading together. */
export function* inPages(sequences: number[]): Generator<number[]> {
  for (let at = 0; at < sequences.length; at += PAGE_CALLS) yield sequences.slice(at, at + PAGE_CALLS);
}

/** `callsAt`, a page at a time, with no transaction open in between. */
export async function* pagesOfCalls(database: Database, sequences: number[]): AsyncGenerator<Call[]> {
  for (const page of inPages(sequences)) yield await callsAt(database, page);
}

/** Every call of the filter, oldest first. */
export async function* callsOf(database: Database, filter: Filter): AsyncGenerator<Call[]> {
  yield* pagesOfCalls(database, (await newestOf(database, filter)).reverse());
}

/** The one session whose id is, or starts with, `text`; or all that start with it, up to a few. */
export async function sessionsStartingWith(database: Database, text: string): Promise<string[]> {
  const sql =
    "SELECT DISTINCT session FROM facts WHERE session >= ?1 AND session < ?1 || char(1114111) ORDER BY 1 LIMIT 5";
  const sessions = (await database.all<{ session: string }>(sql, [text])).map((row) => row.session);
  return sessions[0] === text ? [text] : sessions;
}
