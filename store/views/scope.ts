// The receipts that a check of the chain has to cover.
import type { Database } from "../database.ts";
import type { Filter } from "./filter.ts";
import { select, selectionOf } from "./selection.ts";

/** Those of a filter's calls, or else the ones that are named. */
export type Scope = Filter & { sequences?: number[] };

/** Which runs of `length` receipts, counted from 0, have a receipt of the scope. */
export async function runsOf(database: Database, scope: Scope, length: number): Promise<number[]> {
  const { from, where } = selectionOf(scope);
  const ofCalls = `SELECT ifnull(s.sequence, f.sequence) AS sequence FROM ${from}
    LEFT JOIN facts s INDEXED BY facts_by_call ON s.call = f.call WHERE ${where}`;
  const isAll = Object.values(scope).every((value) => value === undefined);
  const named = "SELECT value AS sequence FROM json_each($named)";
  const sql = `SELECT DISTINCT (sequence - 1) / ${length} AS run FROM (${isAll ? "SELECT sequence FROM facts" : scope.sequences ? named : ofCalls})`;
  const rows = await select<{ run: number }>(database, sql, scope, { named: JSON.stringify(scope.sequences ?? []) });
  return rows.map((row) => row.run);
}

/** The times of the earliest and the latest receipt. `undefined` where there is none. */
export async function timeSpanOf(database: Database): Promise<{ first: number; last: number } | undefined> {
  const sql = "SELECT (SELECT min(time) FROM facts) AS first, (SELECT max(time) FROM facts) AS last WHERE last NOTNULL";
  return database.first(sql);
}
