import type { Database } from "../database.ts";
import { KEPT_DETAILS } from "../entries.ts";
import { withConnections } from "../open.ts";
import { Breakdown } from "./figures.ts";
import type { Filter } from "./filter.ts";
import { conditionOf, globFor, inPeriod, isOfMostReceipts, select, selectionOf } from "./selection.ts";

/** Of a whole session, whatever period it was found in. */
export interface SessionSummary {
  id: string;
  /** Milliseconds since 1970. */
  first: number;
  last: number;
  agent: string | null;
  /** Where it began, if kept details tell. */
  folder: string | null;
  /** The sequence of its first prompt. */
  prompt: number | null;
  /** The workspace recorder looked at a repository for it. */
  was_watched: boolean;
  calls: number;
  failures: number;
  egress: number;
  warnings: number;
}

/** A session counts where it has a call or a prompt. One in which an agent was only opened and closed does not. */
const worksIn = (filter: Filter): string => `(f.opens OR f.role = 'prompt') AND ${conditionOf(filter)}`;

/** It steps through the index, id by id. */
const EACH_SESSION = `(WITH RECURSIVE step (id) AS (SELECT min(session) FROM facts
  UNION ALL SELECT (SELECT min(session) FROM facts WHERE session > id) FROM step WHERE id NOTNULL) SELECT id FROM step) s`;

/** Each session `s` that has a receipt in the period, and perhaps others. */
async function sessionsAround(database: Database, filter: Filter): Promise<string> {
  if (await isOfMostReceipts(database, filter)) return EACH_SESSION;
  return `(SELECT DISTINCT session AS id FROM facts f INDEXED BY facts_by_time WHERE ${inPeriod(filter)} AND session NOTNULL) s`;
}

/** Last active first. */
export async function latestSessions(database: Database, filter: Filter, limit: number, offset = 0): Promise<string[]> {
  const sql = `SELECT DISTINCT session FROM facts f INDEXED BY facts_by_time WHERE session NOTNULL AND ${worksIn(filter)}
    ORDER BY time DESC LIMIT $limit OFFSET $offset`;
  return (await select<{ session: string }>(database, sql, filter, { limit, offset })).map((row) => row.session);
}

/** How many `latestSessions` there are. */
export async function countSessions(database: Database, filter: Filter): Promise<number> {
  const sql = `SELECT count(*) AS sessions FROM ${await sessionsAround(database, filter)}
    WHERE EXISTS (SELECT 1 FROM facts f INDEXED BY facts_by_session WHERE f.session = s.id AND ${worksIn(filter)})`;
  return (await select<{ sessions: number }>(database, sql, filter))[0]?.sessions ?? 0;
}

/** Whether one of the filter's calls was missed, or ran programs in a session that has no look of the workspace recorder. */
export async function hasUnwatchedCalls(database: Database, filter: Filter): Promise<boolean> {
  const gaps: Filter = { ...filter, gap: "any" };
  const { from, where } = selectionOf(gaps);
  const isOfCall = `SELECT ifnull(body ->> '$.issuer.runtime.missed.tool_name', body ->> '$.issuer.runtime.workspace') NOTNULL
    FROM receipts WHERE sequence = f.sequence`;
  if ((await select(database, `SELECT 1 FROM ${from} WHERE ${where} AND (${isOfCall}) LIMIT 1`, gaps)).length > 0)
    return true;
  const inSession = "SELECT 1 FROM facts f INDEXED BY facts_by_session WHERE f.session = s.id";
  const sql = `SELECT 1 FROM ${await sessionsAround(database, filter)} WHERE NOT EXISTS (${inSession} AND f.channel = 'workspace')
    AND EXISTS (${inSession} AND f.kinds IN ('shell', 'mcp') AND ${conditionOf(filter)}) LIMIT 1`;
  return (await select(database, sql, filter)).length > 0;
}

/** The agents that have a session. */
export async function agentsOf(database: Database): Promise<string[]> {
  const sql = `SELECT DISTINCT (SELECT agent FROM facts INDEXED BY facts_by_session WHERE session = s.id AND agent NOTNULL) AS id
    FROM ${EACH_SESSION} ORDER BY 1`;
  return (await database.all<{ id: string | null }>(sql)).flatMap((row) => row.id ?? []);
}

/** The sessions of the filter that have worked in or below one of these folders. Only kept details tell. */
export async function sessionsWorkingIn(database: Database, folders: string[], filter: Filter): Promise<string[]> {
  const all = await select<{ id: string | null }>(
    database,
    `SELECT id FROM ${await sessionsAround(database, filter)}`,
    filter,
  );
  const ids = all.flatMap(({ id }) => (id !== null && [filter.session ?? id].flat().includes(id) ? [id] : []));
  const sql = `SELECT value AS id FROM json_each($ids)
    WHERE EXISTS (SELECT 1 FROM facts f INDEXED BY facts_by_session CROSS JOIN details d USING (sequence)
      WHERE f.session = value AND d.body GLOB $asJson AND instr((${KEPT_DETAILS} ->> 'cwd') || '/', $folder || '/') = 1)`;
  const found = new Set<string>();
  await withConnections(database, async (connections) => {
    for (const folder of new Set(folders.map((path) => path.replace(/\/$/, "")))) {
      const asJson = globFor(JSON.stringify({ cwd: folder }).slice(2, -2));
      const shares = connections.map((connection, share) => {
        const some = JSON.stringify(ids.filter((_, at) => at % connections.length === share));
        return select<{ id: string }>(connection, sql, {}, { ids: some, folder, asJson });
      });
      for (const { id } of (await Promise.all(shares)).flat()) found.add(id);
    }
  });
  return [...found];
}

/** In the order given. One with no receipt is left out. */
export async function summariesOf(database: Database, ids: string[]): Promise<SessionSummary[]> {
  const inSession = "FROM facts e INDEXED BY facts_by_session";
  const sql = `SELECT session AS id, min(time) AS first, max(time) AS last, max(agent) AS agent,
      max(channel = 'workspace') AS was_watched,
      (SELECT ${KEPT_DETAILS} ->> 'cwd' AS cwd ${inSession} CROSS JOIN details d USING (sequence)
        WHERE e.session = f.session AND cwd NOTNULL) AS folder,
      (SELECT sequence ${inSession} WHERE e.session = f.session AND role = 'prompt' ORDER BY time LIMIT 1) AS prompt
    FROM facts f WHERE session IN (SELECT value FROM json_each(?)) GROUP BY session`;
  const rows = await database.all<Omit<SessionSummary, "calls" | "failures" | "egress" | "warnings">>(sql, [
    JSON.stringify(ids),
  ]);
  const figure = (filter: Filter): Promise<Breakdown<"session">> =>
    Breakdown.of(database, { session: ids, ...filter }, ["session"]);
  const [calls, failures, egress, warnings] = await Promise.all([
    figure({ calls: true }),
    figure({ status: "failure" }),
    figure({ egress: "any" }),
    figure({ warned: true }),
  ]);
  return rows
    .sort((one, other) => ids.indexOf(one.id) - ids.indexOf(other.id))
    .map((row) => ({
      ...row,
      was_watched: Boolean(row.was_watched),
      calls: calls.where("session", row.id).calls,
      failures: failures.where("session", row.id).calls,
      egress: egress.where("session", row.id).calls,
      warnings: warnings.where("session", row.id).calls,
    }));
}

/** The sequences of a session's prompts, in the order of time. */
export async function promptsOf(database: Database, session: string): Promise<number[]> {
  const sql =
    "SELECT sequence FROM facts INDEXED BY facts_by_session WHERE session = ? AND role = 'prompt' ORDER BY time, 1";
  return (await database.all<{ sequence: number }>(sql, [session])).map((row) => row.sequence);
}
