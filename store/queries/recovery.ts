// What the chain holds of the calls that a transcript names.
import type { Missed } from "../../receipt/types.ts";
import type { Database } from "../database.ts";
import { KEPT_DETAILS } from "../entries.ts";

const IS_GAP = "event = 'gap' AND channel = 'daemon' AND call IS NULL AND tool IS NULL";
const FROM_HOST = "agent IS NOT NULL";

/** How much is known of a call, from nothing to how it ended. */
export const KNOWN = { nothing: 0, start: 1, noOutcome: 2, outcome: 3 } as const;

export interface CallOnRecord {
  call: string;
  /** Of its first receipt. Absent while that is only planned. */
  sequence?: number;
  /** One of `KNOWN`. */
  known: number;
  /** 1 if a receipt says more than that the call began, or was read from a transcript. */
  accounted: number;
}

/** Those of a session's calls that a hook or a transcript reported. The MCP proxy is no such witness. */
export function callsOnRecord(database: Database, session: string, calls: string[]): Promise<CallOnRecord[]> {
  const sql = `SELECT call_id AS call, max(call) AS sequence, max(CASE WHEN status != 'pending' THEN ${KNOWN.outcome}
      WHEN role = 'start' THEN ${KNOWN.start} ELSE ${KNOWN.noOutcome} END) AS known,
      max(status != 'pending' OR channel = 'transcript' OR (role = 'end' AND ending IS NULL)) AS accounted
    FROM facts
    WHERE session = ? AND call_id IN (SELECT value FROM json_each(?)) AND ${FROM_HOST} GROUP BY call_id`;
  return database.all(sql, [session, JSON.stringify(calls)]);
}

/** Whether the details of one of this call's receipts were erased. */
export async function wasForgotten(database: Database, session: string, call: string): Promise<boolean> {
  const sql = `SELECT 1 FROM facts CROSS JOIN details d USING (sequence)
    WHERE session = ? AND call_id = ? AND ${KEPT_DETAILS} IS NULL`;
  return (await database.first(sql, [session, call])) !== undefined;
}

/** The receipts that these calls have in any session, within spans of time that must not overlap. */
export function callsDuring(
  database: Database,
  spans: [number, number][],
  calls: string[],
): Promise<{ call: string; tool: string | null; time: number }[]> {
  const sql = `SELECT call_id AS call, tool, time FROM json_each(?) span CROSS JOIN facts INDEXED BY facts_by_time
    WHERE time BETWEEN span.value ->> 0 AND span.value ->> 1
    AND call_id IN (SELECT value FROM json_each(?)) AND ${FROM_HOST}`;
  return database.all(sql, [JSON.stringify(spans), JSON.stringify(calls)]);
}

export interface Gap extends Missed {
  sequence: number;
  time: number;
}

export async function lastSequenceOf(database: Database, session: string): Promise<number> {
  const sql = "SELECT max(sequence) AS last FROM facts WHERE session = ?";
  return (await database.first<{ last: number | null }>(sql, [session]))?.last ?? 0;
}

const SESSION_PART = `facts INDEXED BY facts_by_session CROSS JOIN receipts USING (sequence)`;
const IN_PART = "session = ? AND facts.sequence > ? AND facts.sequence <= ?";

export async function gapsBetween(database: Database, session: string, after: number, last: number): Promise<Gap[]> {
  const sql = `SELECT sequence, time, body -> '$.issuer.runtime.missed' AS missed FROM ${SESSION_PART}
    WHERE ${IN_PART} AND ${IS_GAP}`;
  const rows = await database.all<{ sequence: number; time: number; missed: string }>(sql, [session, after, last]);
  return rows.map(({ missed, ...row }) => ({ ...JSON.parse(missed), ...row }));
}

/** The gaps that the receipts in this part of a session make up for. */
export async function recoveredBetween(
  database: Database,
  session: string,
  after: number,
  last: number,
): Promise<number[]> {
  const sql = `SELECT json_group_array(value) AS list FROM ${SESSION_PART}
    CROSS JOIN json_each(body, '$.issuer.runtime.recovers') WHERE ${IN_PART} AND channel = 'transcript'`;
  return JSON.parse((await database.first<{ list: string }>(sql, [session, after, last]))?.list ?? "[]");
}

export async function sessionsWithGapsAfter(database: Database, sequence: number): Promise<Set<string>> {
  const sql = `SELECT DISTINCT session FROM facts INDEXED BY facts_by_event WHERE ${IS_GAP} AND sequence > ?`;
  return new Set((await database.all<{ session: string }>(sql, [sequence])).map((row) => row.session));
}
