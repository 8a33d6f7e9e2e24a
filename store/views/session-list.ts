import type { Database } from "../database.ts";
import { KEPT_DETAILS } from "../entries.ts";
import { IS_FAILURE } from "./counts.ts";
import { IS_EGRESS, IS_WARNING } from "./judged.ts";
import { type Scope, scoped } from "./scope.ts";

/** Of a whole session, whatever period it was found in. */
export interface SessionSummary {
  id: string;
  /** Milliseconds since 1970. */
  first: number;
  last: number;
  /** Where it began, if kept details tell. */
  folder: string | null;
  calls: number;
  failures: number;
  egress: number;
  warnings: number;
}

/** The sessions with a receipt in the scope, last active first. */
export async function latestSessions(database: Database, scope: Scope, limit: number, offset = 0): Promise<string[]> {
  const { table, where, parameters } = scoped(scope, "facts_by_time");
  const sql = `SELECT DISTINCT session FROM ${table} WHERE ${where} AND session IS NOT NULL
    ORDER BY time DESC LIMIT $limit OFFSET $offset`;
  const rows = await database.all<{ session: string }>(sql, { ...parameters, $limit: limit, $offset: offset });
  return rows.map((row) => row.session);
}

/** In the order given. One with no receipt is left out. */
export async function summariesOf(database: Database, ids: string[]): Promise<SessionSummary[]> {
  const sql = `SELECT session AS id, min(time) AS first, max(time) AS last, sum(opens) AS calls,
      count(*) FILTER (WHERE ${IS_FAILURE}) AS failures, count(*) FILTER (WHERE ${IS_EGRESS}) AS egress,
      count(*) FILTER (WHERE ${IS_WARNING}) AS warnings,
      (SELECT ${KEPT_DETAILS} ->> 'cwd' AS cwd FROM facts e CROSS JOIN details d USING (sequence)
        WHERE e.session = f.session AND cwd IS NOT NULL) AS folder
    FROM facts f WHERE session IN (SELECT value FROM json_each(?)) GROUP BY session`;
  const summaries = await database.all<SessionSummary>(sql, [JSON.stringify(ids)]);
  return summaries.sort((one, other) => ids.indexOf(one.id) - ids.indexOf(other.id));
}
