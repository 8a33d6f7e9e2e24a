// What the gate asks of the store.

import type { PlacedEntry } from "../../hosts/recorded.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { type Entry, sequenceOf } from "../../receipt/types.ts";
import type { Database } from "../database.ts";
import { entriesIn } from "../entries.ts";

/** Far more text than a session's memory holds fingerprints for. */
const RESTORED_LENGTH = 2 * 1024 * 1024;

/** `details.marks.taint` of a session's latest receipts that have one, and of the one with its first folder, oldest first. */
export async function taintOfSession(
  database: Database,
  session: string,
  limit: number,
): Promise<[number, JsonObject][]> {
  const sql = `WITH notes AS (SELECT sequence, d.body -> '$.marks.taint' AS taint FROM facts CROSS JOIN details d USING (sequence)
      WHERE session = ?1 AND instr(d.body, '"taint":') AND json_valid(d.body) AND taint IS NOT NULL)
    SELECT sequence, taint FROM (SELECT *, sum(length(taint)) OVER newest AS total, row_number() OVER newest AS place
      FROM notes WINDOW newest AS (ORDER BY sequence DESC))
    WHERE (total <= ${RESTORED_LENGTH} AND place <= ?2) OR instr(taint, '"began":') ORDER BY sequence`;
  const rows = await database.all<{ sequence: number; taint: string }>(sql, [session, limit]);
  return rows.map(({ sequence, taint }) => [sequence, JSON.parse(taint)]);
}

const IS_APPROVAL = "a.event = 'approval' AND a.channel = 'daemon' AND a.call IS NULL AND a.tool IS NULL";
const POLICY = "(SELECT body -> '$.issuer.runtime.policy' FROM receipts WHERE sequence = a.sequence)";

/** `sequence` is the approval's. */
export type LiftedRule = { sequence: number; session: string; rule: string };

/** The rules that approvals have lifted for the rest of a session, latest first. */
export function liftedRules(database: Database): Promise<LiftedRule[]> {
  return database.all(`SELECT a.sequence, stopped.session, stopped.rule FROM facts a CROSS JOIN facts stopped
    WHERE ${IS_APPROVAL} AND ${POLICY} ->> 'scope' = 'session' AND stopped.sequence = ${POLICY} ->> 'approves'
    ORDER BY a.sequence DESC`);
}

/** The approvals of one call, from `since` on, that no later verdict names. */
export function unusedApprovals(database: Database, since: number): Promise<Entry[]> {
  const selection = `SELECT a.sequence FROM facts a
    WHERE ${IS_APPROVAL} AND +a.time >= ? AND ${POLICY} ->> 'scope' IS NULL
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
