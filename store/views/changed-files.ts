import type { Database } from "../database.ts";
import { KEPT_DETAILS, KEPT_PATH } from "../entries.ts";
import type { Filter } from "./filter.ts";
import { select, selectionOf } from "./selection.ts";

export interface ChangedFile {
  /** `null` stands for all whose details were erased or sealed. */
  path: string | null;
  changes: number;
}

/** What the host's editing tools changed with success, most changed first. What a shell command changes is not known. */
export function changedFiles(database: Database, filter: Filter): Promise<ChangedFile[]> {
  const succeeded: Filter = { ...filter, status: "success" };
  const { from, where } = selectionOf(succeeded);
  const sql = `SELECT iif(name GLOB '/*' OR cwd ISNULL, name, rtrim(cwd, '/') || '/' || name) AS path, count(*) AS changes
    FROM (SELECT ${KEPT_PATH} AS name, ${KEPT_DETAILS} ->> 'cwd' AS cwd FROM ${from} LEFT JOIN details d USING (sequence)
      WHERE instr(f.kinds, 'write') AND ${where}) GROUP BY 1 ORDER BY 2 DESC, 1`;
  return select(database, sql, succeeded);
}
