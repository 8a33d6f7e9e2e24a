import type { Database } from "../database.ts";
import { KEPT_DETAILS } from "../entries.ts";

export interface StartedCall {
  call: string;
  session: string;
  /** The fingerprint of its arguments. */
  input: string | null;
}

/** The MCP calls that hooks announced in the last `receipts` receipts, at most `limit`, oldest first. */
export async function latestMcpStarts(database: Database, receipts: number, limit: number): Promise<StartedCall[]> {
  const sql = `SELECT call_id AS call, session, ${KEPT_DETAILS} ->> '$.marks.input' AS input
    FROM facts LEFT JOIN details d USING (sequence)
    WHERE sequence > (SELECT max(sequence) FROM facts) - ? AND call_id IS NOT NULL
      AND kinds = 'mcp' AND role = 'start' AND channel = agent
    ORDER BY sequence DESC LIMIT ?`;
  return (await database.all<StartedCall>(sql, [receipts, limit])).reverse();
}
