// What the daemon asks of its own store.
import type { Entry } from "../../receipt/types.ts";
import type { Database } from "../database.ts";
import { entriesIn, KEPT_DETAILS } from "../entries.ts";

const HOST_CALLS =
  "FROM facts WHERE session = $session AND call IS NOT NULL AND channel IN ('claude-code', 'transcript')";
const IS_ENDING = "(status != 'pending' OR ending IS NOT NULL)";

export async function lastOfSession(database: Database, session: string): Promise<Entry | undefined> {
  return (await entriesIn(database, "SELECT max(sequence) FROM facts WHERE session = ?", [session]))[0];
}

/** The latest receipt of each of the host's calls that has no ending. */
export function openCallsOf(database: Database, session: string, limit: number): Promise<Entry[]> {
  const selection = `SELECT max(sequence) ${HOST_CALLS} GROUP BY call HAVING NOT max(${IS_ENDING}) ORDER BY 1 DESC LIMIT $limit`;
  return entriesIn(database, selection, { $session: session, $limit: limit });
}

/** The ids of the host's calls that ended last, oldest first. */
export async function endedCallsOf(database: Database, session: string, limit: number): Promise<string[]> {
  const sql = `SELECT call ${HOST_CALLS} AND ${IS_ENDING} ORDER BY sequence DESC LIMIT $limit`;
  const rows = await database.all<{ call: string }>(sql, { $session: session, $limit: limit });
  return rows.map((row) => row.call).reverse();
}

/** Whether a hook reported how each of these calls ended. */
export async function haveAllEnded(database: Database, session: string, calls: string[]): Promise<boolean> {
  const sql = `SELECT count(DISTINCT call) AS ended FROM facts WHERE session = ? AND channel = 'claude-code'
    AND call IN (SELECT value FROM json_each(?)) AND event != 'PreToolUse'`;
  const row = await database.first<{ ended: number }>(sql, [session, JSON.stringify(calls)]);
  return row?.ended === new Set(calls).size;
}

/** Those of these events' ids that a receipt from `since` on has as its action's id. */
export async function recordedAmong(database: Database, ids: string[], since: number): Promise<Set<string>> {
  const sql = `SELECT substr(action_id, 5) AS id FROM facts WHERE time >= ?
    AND action_id IN (SELECT 'act_' || value FROM json_each(?))`;
  const rows = await database.all<{ id: string }>(sql, [since, JSON.stringify(ids)]);
  return new Set(rows.map((row) => row.id));
}

/** A call, named by any of its receipts; a session; or everything before a time in milliseconds. */
export type Forgettable = { sequence: number } | { session: string } | { before: number };

function conditionOf(what: Forgettable): [string, string | number] {
  if ("session" in what) return ["session = ?1", what.session];
  if ("before" in what) return ["time < ?1", what.before];
  const sameCall = "SELECT b.sequence FROM facts a JOIN facts b USING (session, call) WHERE a.sequence = ?1";
  return [`sequence IN (SELECT ?1 UNION ${sameCall})`, what.sequence];
}

/** The receipts that still have details, oldest first. */
export async function sequencesWithDetails(database: Database, what: Forgettable): Promise<number[]> {
  const [condition, value] = conditionOf(what);
  const sql = `SELECT json_group_array(sequence ORDER BY sequence) AS list FROM facts CROSS JOIN details d USING (sequence)
    WHERE ${condition} AND ${KEPT_DETAILS} IS NOT NULL`;
  return JSON.parse((await database.first<{ list: string }>(sql, [value]))?.list ?? "[]");
}

export interface GapCounts {
  gaps: number;
  recovered: number;
}

export async function countGaps(database: Database): Promise<GapCounts> {
  const gaps = "FROM facts WHERE event = 'gap' AND channel = 'daemon' AND call IS NULL AND tool IS NULL";
  const sql = `SELECT (SELECT count(*) ${gaps}) AS gaps, count(DISTINCT value) AS recovered
    FROM facts CROSS JOIN receipts USING (sequence) CROSS JOIN json_each(body, '$.issuer.runtime.recovers')
    WHERE channel = 'transcript' AND session IN (SELECT session ${gaps})`;
  return (await database.first<GapCounts>(sql)) ?? { gaps: 0, recovered: 0 };
}
