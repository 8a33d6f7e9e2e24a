import type { Database } from "../database.ts";
import { KEPT_DETAILS, KEPT_PATH } from "../entries.ts";
import { type Scope, scoped } from "./scope.ts";

/** One credential, wherever it was seen. */
export type Secret = {
  fingerprint: string;
  kind: string;
  first: string;
  last: string;
  receipts: number;
  last_sequence: number;
  tools: string[];
  /** Such as `input.command` for one that the agent sent, and `output.stdout` for one that it saw. */
  places: string[];
  /** The files whose reading or writing showed it. */
  files: string[];
};

type SecretRow = Omit<Secret, "first" | "last" | "tools" | "places" | "files"> &
  Record<"first" | "last", number> &
  Record<"tools" | "places" | "files", string>;

/** Most recently seen first. Forgotten details take their sightings with them. */
export async function secretsOf(database: Database, scope: Scope = {}): Promise<Secret[]> {
  const { table, where, parameters } = scoped(scope, "facts_with_secrets");
  const sql = `SELECT s.value ->> 'fingerprint' AS fingerprint, min(s.value ->> 'kind') AS kind, min(time) AS first,
      max(time) AS last, count(*) AS receipts, max(sequence) AS last_sequence,
      json_group_array(DISTINCT ifnull(tool, event)) AS tools, json_group_array(DISTINCT s.value ->> 'place') AS places,
      json_group_array(DISTINCT ${KEPT_PATH}) FILTER (WHERE typeof(${KEPT_PATH}) = 'text') AS files
    FROM ${table} CROSS JOIN details d USING (sequence)
      CROSS JOIN json_each(${KEPT_DETAILS}, '$.marks.secrets') s
    WHERE secrets IS NOT NULL AND ${where}
    GROUP BY 1 ORDER BY last DESC`;
  const rows = await database.all<SecretRow>(sql, parameters);
  return rows.map((row) => ({
    ...row,
    first: new Date(row.first).toISOString(),
    last: new Date(row.last).toISOString(),
    tools: JSON.parse(row.tools),
    places: JSON.parse(row.places),
    files: JSON.parse(row.files),
  }));
}
