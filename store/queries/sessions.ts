// What the daemon asks of its own store.

import type { PlacedEntry } from "../../hosts/recorded.ts";
import type { Entry } from "../../receipt/types.ts";
import type { Database } from "../database.ts";
import { entriesIn, KEPT_DETAILS } from "../entries.ts";
import { isOwnEvent } from "../facts.ts";
import { looksAtCalls } from "./workspace.ts";

export async function lastOfSession(database: Database, session: string): Promise<Entry | undefined> {
  return (await entriesIn(database, "SELECT max(sequence) FROM facts WHERE session = ?", [session]))[0];
}

/** What the daemon needs to go on with a session: its latest receipts, and those of its latest calls that are still open. */
export function recentOfSession(database: Database, session: string, limit: number): Promise<PlacedEntry[]> {
  const selection = `WITH recent AS (SELECT sequence, call FROM facts WHERE session = ?1 ORDER BY sequence DESC LIMIT ?2),
    open AS (SELECT call FROM facts WHERE session = ?1 AND call IS NOT NULL GROUP BY call
      HAVING NOT max(channel != 'mcp' AND (status != 'pending' OR ending IS NOT NULL)) ORDER BY call DESC LIMIT ?2)
    SELECT sequence FROM recent UNION SELECT sequence FROM facts WHERE call IN (SELECT call FROM recent UNION SELECT call FROM open)`;
  return entriesIn(database, selection, [session, limit]);
}

/** The prompts of a session, by time. */
export function turnsOfSession(database: Database, session: string): Promise<{ sequence: number; time: number }[]> {
  return database.all("SELECT sequence, time FROM facts WHERE session = ? AND role = 'prompt' ORDER BY time", [
    session,
  ]);
}

/** Whether a hook reported how each of the calls with these ids ended. */
export async function haveAllEnded(database: Database, session: string, ids: string[]): Promise<boolean> {
  const sql = `SELECT count(*) AS ended FROM (SELECT role, status, max(sequence) FROM facts WHERE session = ? AND channel = agent
    AND call_id IN (SELECT value FROM json_each(?)) GROUP BY call_id) WHERE role = 'end' OR status = 'failure'`;
  const row = await database.first<{ ended: number }>(sql, [session, JSON.stringify(ids)]);
  return row?.ended === new Set(ids).size;
}

/** Those of these events' ids that a receipt from `since` on, or of one of these sessions, has as its action's id. */
export async function recordedAmong(
  database: Database,
  ids: string[],
  since: number,
  sessions: string[],
): Promise<Set<string>> {
  const sql = `SELECT substr(iif(json_valid(body), body, NULL) ->> '$.credentialSubject.action.id', 5) AS id
    FROM facts CROSS JOIN receipts USING (sequence) WHERE (time >= ?1 OR session IN (SELECT value FROM json_each(?2)))
    AND action_end IN (SELECT substr(value, -8) FROM json_each(?3)) AND id IN (SELECT value FROM json_each(?3))`;
  const rows = await database.all<{ id: string }>(sql, [since, JSON.stringify(sessions), JSON.stringify(ids)]);
  return new Set(rows.map((row) => row.id));
}

/** A call, named by any of its receipts, or a session, each with what it changed; or everything before a time in milliseconds. */
export type Forgettable = { sequence: number } | { session: string } | { before: number };

function conditionOf(what: Forgettable): [string, string | number] {
  if ("before" in what) return ["time < ?1", what.before];
  const [column, value] = "session" in what ? ["session", what.session] : ["sequence", what.sequence];
  const calls = `SELECT call FROM facts WHERE ${column} = ?1`;
  const named = `SELECT sequence FROM facts WHERE ${column} = ?1 UNION SELECT sequence FROM facts WHERE call IN (${calls})`;
  return [`sequence IN (${named} UNION ${looksAtCalls(calls)})`, value];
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
  const gaps = `FROM facts f WHERE ${isOwnEvent("gap")}`;
  const sql = `SELECT (SELECT count(*) ${gaps}) AS gaps, count(DISTINCT value) AS recovered
    FROM facts CROSS JOIN receipts USING (sequence) CROSS JOIN json_each(body, '$.issuer.runtime.recovers')
    WHERE channel = 'transcript' AND session IN (SELECT session ${gaps})`;
  return (await database.first<GapCounts>(sql)) ?? { gaps: 0, recovered: 0 };
}
