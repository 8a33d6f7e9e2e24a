// How much happened. A call counts at the time of its first receipt, and a failure at the time of its ending.
import type { Database } from "../database.ts";
import { KEPT_DETAILS, KEPT_PATH } from "../entries.ts";
import { isOwnEvent } from "../facts.ts";
import { IS_STANDING, isFirstWith, SAME_CALL, type Scope, scoped } from "./scope.ts";

export interface CallCounts {
  calls: number;
  failures: number;
  /** Over, with no evidence of how they ended. */
  unobserved: number;
}

export interface ToolCounts {
  tool: string;
  calls: number;
  failures: number;
}

export interface ChangedFile {
  /** `null` stands for all whose details were erased or sealed. */
  path: string | null;
  changes: number;
}

export interface Gaps {
  missed: number;
  /** Those that a receipt, in the scope or not, makes up for. */
  recovered: number;
  /** Most frequent first. */
  causes: { cause: string; missed: number; recovered: number }[];
}

export const IS_FAILURE = `f.status = 'failure' AND ${IS_STANDING}`;
const IS_UNOBSERVED = `f.ending IS NOT NULL AND ${isFirstWith("e.ending IS NOT NULL")}
  AND NOT EXISTS (SELECT 1 ${SAME_CALL} AND e.status != 'pending')`;

export async function countCalls(database: Database, scope: Scope): Promise<CallCounts> {
  const [all, notable] = [scoped(scope, "facts_by_time"), scoped(scope, "facts_notable")];
  const sql = `SELECT (SELECT count(*) FROM ${all.table} WHERE ${all.where} AND f.opens) AS calls,
    (SELECT count(*) FROM ${notable.table} WHERE ${notable.where} AND ${IS_FAILURE}) AS failures,
    (SELECT count(*) FROM ${notable.table} WHERE ${notable.where} AND ${IS_UNOBSERVED}) AS unobserved`;
  return (await database.first<CallCounts>(sql, all.parameters)) ?? { calls: 0, failures: 0, unobserved: 0 };
}

/** Most used first. */
export function countByTool(database: Database, scope: Scope): Promise<ToolCounts[]> {
  const { table, where, parameters } = scoped(scope, "facts_by_time");
  const sql = `SELECT ifnull(tool, event) AS tool, sum(opens) AS calls, count(*) FILTER (WHERE ${IS_FAILURE}) AS failures
    FROM ${table} WHERE ${where} AND (opens OR ${IS_FAILURE}) GROUP BY 1 ORDER BY 2 DESC, 1`;
  return database.all(sql, parameters);
}

/** Of those that began a call. */
export async function countSessions(database: Database, scope: Scope): Promise<number> {
  const { table, where, parameters } = scoped(scope, "facts_by_time");
  const sql = `SELECT count(DISTINCT session) AS sessions FROM ${table} WHERE ${where} AND opens`;
  return (await database.first<{ sessions: number }>(sql, parameters))?.sessions ?? 0;
}

/** What the host's editing tools changed with success, most changed first. What a shell command changes is not known. */
export function changedFiles(database: Database, scope: Scope): Promise<ChangedFile[]> {
  const { table, where, parameters } = scoped(scope, "facts_by_time");
  const pathIn = (
    rows: string,
  ): string => `(SELECT iif(name GLOB '/*' OR cwd IS NULL, name, rtrim(cwd, '/') || '/' || name)
    FROM (SELECT ${KEPT_PATH} AS name, ${KEPT_DETAILS} ->> 'cwd' AS cwd FROM details d WHERE d.sequence IN (${rows}))
    WHERE typeof(name) = 'text')`;
  const sql = `SELECT ifnull(${pathIn("f.sequence")}, ${pathIn(`SELECT e.sequence ${SAME_CALL}`)}) AS path, count(*) AS changes
    FROM ${table} WHERE ${where} AND f.status = 'success' AND instr(f.kinds, 'write') AND f.channel != 'mcp'
      AND ${IS_STANDING} GROUP BY 1 ORDER BY 2 DESC, 1`;
  return database.all(sql, parameters);
}

export async function gapsOf(database: Database, scope: Scope): Promise<Gaps> {
  const { table, where, parameters } = scoped(scope, "facts_by_event");
  const sql = `WITH gaps AS MATERIALIZED (SELECT sequence, session FROM ${table}
      WHERE ${where} AND ${isOwnEvent("gap")}),
    recovered AS (SELECT value FROM facts CROSS JOIN receipts USING (sequence) CROSS JOIN json_each(body, '$.issuer.runtime.recovers')
      WHERE channel = 'transcript' AND session IN (SELECT session FROM gaps))
    SELECT body ->> '$.issuer.runtime.missed.cause' AS cause, count(*) AS missed, sum(sequence IN recovered) AS recovered
    FROM gaps CROSS JOIN receipts USING (sequence) GROUP BY 1 ORDER BY 2 DESC, 1`;
  const causes = await database.all<Gaps["causes"][number]>(sql, parameters);
  const total = (name: "missed" | "recovered"): number => causes.reduce((sum, row) => sum + row[name], 0);
  return { missed: total("missed"), recovered: total("recovered"), causes };
}
