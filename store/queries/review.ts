// What a review of commits needs of a store: the looks of the sessions that may be behind them.
import type { WorkspaceDetails, WorkspaceFacts } from "../../receipt/types.ts";
import type { Database } from "../database.ts";
import { KEPT_DETAILS } from "../entries.ts";
import { IS_LOOK } from "../facts.ts";

export interface SessionLook extends WorkspaceFacts {
  sequence: number;
  session: string;
  /** Absent where its details are erased, sealed or left out. */
  found?: WorkspaceDetails;
}

const LOOKS = "facts INDEXED BY facts_by_event LEFT JOIN details d USING (sequence)";
const FOUND = `${KEPT_DETAILS} -> '$.workspace'`;

function hasAny(list: string, member: string, parameter: string): string {
  return `EXISTS (SELECT 1 FROM json_each(${KEPT_DETAILS}, '$.workspace.${list}')
    WHERE value ->> '${member}' IN (SELECT value FROM json_each(${parameter})))`;
}

/** All looks, oldest first, of the sessions that changed one of these paths, made one of these commits or checked this tree. */
export async function looksConcerning(
  database: Database,
  { paths, commits, tree }: { paths: string[]; commits: string[]; tree: string },
): Promise<SessionLook[]> {
  const sessions = `SELECT session FROM ${LOOKS} WHERE ${IS_LOOK} AND (${hasAny("changes", "path", "?1")}
    OR ${hasAny("commits", "sha", "?2")} OR ${KEPT_DETAILS} ->> '$.workspace.checked' = ?3)`;
  const rows = await database.all<{ sequence: number; session: string; facts: string | null; found: string | null }>(
    `SELECT sequence, session, r.body -> '$.issuer.runtime.workspace' AS facts, ${FOUND} AS found
    FROM ${LOOKS} CROSS JOIN receipts r USING (sequence) WHERE ${IS_LOOK} AND session IN (${sessions}) ORDER BY sequence`,
    [JSON.stringify(paths), JSON.stringify(commits), tree],
  );
  return rows.flatMap(({ sequence, session, facts, found }) =>
    facts === null
      ? []
      : [{ ...JSON.parse(facts), sequence, session, found: JSON.parse(found ?? "null") ?? undefined }],
  );
}

/** The looks whose details are erased, sealed or left out, and that found something or are of a check. */
export async function hiddenLooks(database: Database): Promise<SessionLook[]> {
  const rows = await database.all<{ sequence: number; session: string; facts: string | null }>(
    `SELECT sequence, session, r.body -> '$.issuer.runtime.workspace' AS facts
    FROM ${LOOKS} CROSS JOIN receipts r USING (sequence) WHERE ${IS_LOOK} AND ${FOUND} ISNULL`,
  );
  const looks = rows.map(({ facts, ...place }): SessionLook => ({ ...JSON.parse(facts ?? "{}"), ...place }));
  return looks.filter(({ files, commits, check }) => files ?? commits ?? check);
}
