// The receipts that a report or the dashboard looks at, and the SQL that their queries share.
import type { Database, SqlValue } from "../database.ts";
import { KEPT_DETAILS } from "../entries.ts";

export interface Scope {
  /** Milliseconds since 1970: from `since`, and before `until`. */
  since?: number;
  until?: number;
  session?: string | string[];
  /** Sequences, both excluded. */
  after?: number;
  before?: number;
}

/** Indexes of `facts`. A query has to repeat one of the conditions of a partial one. */
type Index = "facts_by_time" | "facts_by_event" | "facts_notable" | "facts_with_secrets";

/** The other receipts `e` of the call that the row `f` of `facts` belongs to, itself included. */
export const SAME_CALL = "FROM facts e INDEXED BY facts_by_call WHERE e.call = f.call";

/** That no earlier receipt of its call meets `condition`, which speaks of `e`. So two witnesses count once. */
export function isFirstWith(condition: string): string {
  return `NOT EXISTS (SELECT 1 ${SAME_CALL} AND e.sequence < f.sequence AND ${condition})`;
}

/** That `f` belongs to a call, and is no other event. */
export const IS_OF_CALL = "f.call IS NOT NULL";

/** That `f` is the ending which says how its call stands, by the rule of `fold`: the agent's side over the proxy's. */
export const IS_STANDING = `${IS_OF_CALL} AND NOT EXISTS (SELECT 1 ${SAME_CALL}
  AND e.sequence != f.sequence AND e.status != 'pending' AND (e.channel != 'mcp', e.sequence) > (f.channel != 'mcp', f.sequence))`;

/** How the call of `f` stands, by the same rule. */
export const CALL_STATUS = `ifnull((SELECT e.status ${SAME_CALL} AND e.status != 'pending'
  ORDER BY e.channel != 'mcp' DESC, e.sequence DESC LIMIT 1), f.status)`;

/** The parts of a query over the rows `f` of `facts` that are in a scope. */
export interface Scoped {
  table: string;
  where: string;
  parameters: Record<string, SqlValue>;
}

export function scoped(scope: Scope, index: Index): Scoped {
  const { since = Number.MIN_SAFE_INTEGER, until = Number.MAX_SAFE_INTEGER, session } = scope;
  const { after = 0, before = Number.MAX_SAFE_INTEGER } = scope;
  const where = "f.time >= $since AND f.time < $until AND f.sequence > $after AND f.sequence < $before";
  const parameters = { $since: since, $until: until, $after: after, $before: before };
  if (session === undefined) return { table: `facts f INDEXED BY ${index}`, where, parameters };
  return {
    table: "facts f INDEXED BY facts_by_session",
    where: `${where} AND f.session IN (SELECT value FROM json_each($sessions))`,
    parameters: { ...parameters, $sessions: JSON.stringify([session].flat()) },
  };
}

/** The sessions that worked in or below one of these folders during the scope. Only kept details tell. */
export async function sessionsWorkingIn(database: Database, folders: string[], scope: Scope): Promise<string[]> {
  const { table, where, parameters } = scoped(scope, "facts_by_time");
  const sql = `SELECT DISTINCT session FROM ${table} CROSS JOIN details d USING (sequence) CROSS JOIN json_each($folders) folder
    WHERE ${where} AND session IS NOT NULL AND instr((${KEPT_DETAILS} ->> 'cwd') || '/', folder.value) = 1`;
  const $folders = JSON.stringify(folders.map((folder) => folder.replace(/\/?$/, "/")));
  return (await database.all<{ session: string }>(sql, { ...parameters, $folders })).map((row) => row.session);
}

/** The times of the earliest and the latest receipt. `undefined` where there is none. */
export async function timeSpanOf(database: Database): Promise<{ first: number; last: number } | undefined> {
  const sql = "SELECT (SELECT min(time) FROM facts) AS first, (SELECT max(time) FROM facts) AS last WHERE last NOTNULL";
  return database.first(sql);
}
