import type { Database } from "../database.ts";
import { KEPT_DETAILS } from "../entries.ts";

export interface McpStart {
  /** The sequence of its call's first receipt. */
  call: number;
  session: string;
  callId: string | null;
  tool: string;
  /** The fingerprint of its arguments. */
  input: string | null;
  /** The gate saw it, and did not deny it. */
  isJudged: boolean | 0 | 1;
}

/** `dropped`: it did not run, or the agent will never say. */
export type McpState = "open" | "ran" | "dropped";

type StoredStart = McpStart & { channel: string; time: number; state: McpState };

/** The starts that hooks and proxies reported in the last `receipts` receipts, at most `limit`, oldest first. */
export async function latestMcpStarts(database: Database, receipts: number, limit: number): Promise<StoredStart[]> {
  const sql = `SELECT call, channel, session, call_id AS callId, tool, time, status = 'pending' AS isJudged,
      ${KEPT_DETAILS} ->> '$.marks.input' AS input,
      (SELECT iif(max(e.status = 'success'), 'ran', iif(max(e.role = 'end' OR e.status = 'failure'), 'dropped', 'open'))
        FROM facts e WHERE e.call = f.call) AS state
    FROM facts f LEFT JOIN details d USING (sequence)
    WHERE sequence > (SELECT max(sequence) FROM facts) - ? AND kinds = 'mcp' AND role = 'start' AND channel IN (agent, 'mcp')
    ORDER BY sequence DESC LIMIT ?`;
  return (await database.all<StoredStart>(sql, [receipts, limit])).reverse();
}
