// What the gate asks of the store.

import type { PlacedEntry } from "../../hosts/recorded.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { type Entry, sequenceOf } from "../../receipt/types.ts";
import type { Database } from "../database.ts";
import { entriesIn } from "../entries.ts";

/** Far more text than a session's memory holds marks for. */
const RESTORED_LENGTH = 2 * 1024 * 1024;

/** `details.marks.taint` of a session's latest receipts that have one, oldest first. */
export async function taintOfSession(
  database: Database,
  session: string,
  limit: number,
): Promise<[number, JsonObject][]> {
  const sql = `WITH latest AS (SELECT sequence, d.body -> '$.marks.taint' AS taint FROM facts CROSS JOIN details d USING (sequence)
      WHERE session = ?1 AND instr(d.body, '"taint":') AND json_valid(d.body) AND taint IS NOT NULL ORDER BY sequence DESC LIMIT ?2)
    SELECT sequence, taint FROM (SELECT *, sum(length(taint)) OVER (ORDER BY sequence DESC) AS total FROM latest)
    WHERE total <= ${RESTORED_LENGTH} ORDER BY sequence`;
  const rows = await database.all<{ sequence: number; taint: string }>(sql, [session, limit]);
  return rows.map(({ sequence, taint }) => [sequence, JSON.parse(taint)]);
}

/** The approvals from `since` on that no later verdict names. */
export function unusedApprovals(database: Database, since: number): Promise<Entry[]> {
  const selection = `SELECT a.sequence FROM facts a
    WHERE a.event = 'approval' AND a.channel = 'daemon' AND a.call IS NULL AND a.tool IS NULL AND +a.time >= ?
    AND NOT EXISTS (SELECT 1 FROM facts f CROSS JOIN receipts u USING (sequence) WHERE f.sequence > a.sequence
      AND f.decision = 'pass' AND f.rule IS NOT NULL AND u.body ->> '$.issuer.runtime.verdict.approval.sequence' = a.sequence)`;
  return entriesIn(database, selection, [since]);
}

/** The sessions that made a call in a period, in milliseconds since 1970. */
export async function sessionsWithCalls(database: Database, since: number, until: number): Promise<string[]> {
  const sql =
    "SELECT DISTINCT session FROM facts WHERE time >= ? AND time < ? AND tool IS NOT NULL AND session IS NOT NULL";
  return (await database.all<{ session: string }>(sql, [since, until])).map(({ session }) => session);
}

const PAGE_RECEIPTS = 512;

export async function* entriesOfSession(database: Database, session: string): AsyncGenerator<PlacedEntry> {
  const selection = `SELECT sequence FROM facts WHERE session = ? AND sequence > ? ORDER BY sequence LIMIT ${PAGE_RECEIPTS}`;
  for (let after = 0; ; ) {
    const page = await entriesIn(database, selection, [session, after]);
    yield* page;
    const last = page[PAGE_RECEIPTS - 1];
    if (!last) return;
    after = sequenceOf(last.receipt);
  }
}
