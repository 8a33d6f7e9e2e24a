import type { PlacedEntry } from "../../hosts/recorded.ts";
import type { Database } from "../database.ts";
import { entriesIn } from "../entries.ts";
import { IS_LOOK } from "../facts.ts";

export interface EarlierWatch {
  hasLooks: boolean;
  /** When each of its latest calls began, by the call's first sequence. */
  starts: Record<number, number>;
}

/** What a daemon that has just started has to know of a session that was under way. */
export async function earlierWatchOf(database: Database, session: string, calls: number): Promise<EarlierWatch> {
  const rows = "FROM facts INDEXED BY facts_by_session WHERE session = ?1";
  const sql = `SELECT EXISTS (SELECT 1 ${rows} AND ${IS_LOOK}) AS looks, json_group_object(sequence || '', time) AS starts
    FROM (SELECT sequence, time ${rows} AND opens AND role = 'start' ORDER BY sequence DESC LIMIT ?2)`;
  const row = await database.first<{ looks: number; starts: string }>(sql, [session, calls]);
  return { hasLooks: row?.looks === 1, starts: JSON.parse(row?.starts ?? "{}") };
}

/** SQL for the looks, in any session, that name one of the calls that `calls` selects. */
export function looksAtCalls(calls: string): string {
  return `SELECT sequence FROM facts INDEXED BY facts_by_event CROSS JOIN receipts USING (sequence)
    WHERE ${IS_LOOK} AND sequence > (SELECT min(call) FROM (${calls})) AND (
      body ->> '$.issuer.runtime.workspace.check' IN (${calls}) OR
      EXISTS (SELECT 1 FROM json_each(body, '$.issuer.runtime.workspace.calls') WHERE value IN (${calls})))`;
}

export function entriesOfSession(database: Database, session: string): Promise<PlacedEntry[]> {
  return entriesIn(database, "SELECT sequence FROM facts WHERE session = ?", [session]);
}

export function looksOfSession(database: Database, session: string): Promise<PlacedEntry[]> {
  const selection = `SELECT sequence FROM facts INDEXED BY facts_by_session WHERE session = ? AND ${IS_LOOK}`;
  return entriesIn(database, selection, [session]);
}

/** The session with the latest prompt or call. What the daemon or the recorder signs later does not count. */
export async function latestSession(database: Database): Promise<string | undefined> {
  const latest = (condition: string): string =>
    `(SELECT session FROM facts INDEXED BY facts_by_time WHERE time NOTNULL AND session NOTNULL AND ${condition} ORDER BY time DESC, sequence DESC LIMIT 1)`;
  const sql = `SELECT ifnull(${latest("(opens OR role = 'prompt')")}, ${latest("true")}) AS session`;
  return (await database.first<{ session: string | null }>(sql))?.session ?? undefined;
}

export interface CallOrigin {
  sequence: number;
  session: string;
  agent: string | null;
  tool: string | null;
  turn: number | null;
  time: number;
  /** As the call, its prompt or its session's start names it. */
  model: string | null;
}

/** By the sequence of the call's first receipt. */
export async function originsOfCalls(database: Database, calls: number[]): Promise<Map<number, CallOrigin>> {
  const model = (sequence: string): string =>
    `(SELECT body ->> '$.issuer.model' FROM receipts WHERE sequence = ${sequence})`;
  const start = "(SELECT min(sequence) FROM facts INDEXED BY facts_by_session WHERE session = f.session)";
  const sql = `SELECT sequence, session, agent, tool, turn, time, coalesce(${["f.sequence", "f.turn", start].map(model).join()}) AS model
    FROM facts f WHERE sequence IN (SELECT value FROM json_each(?)) AND session NOTNULL`;
  const rows = await database.all<CallOrigin>(sql, [JSON.stringify(calls)]);
  return new Map(rows.map((row) => [row.sequence, row]));
}
