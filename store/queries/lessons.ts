// What lessons have put in the chain. Only the daemon's channel counts, which no emitter can claim.

import type { Range } from "../../receipt/types.ts";
import type { Database, SqlValue } from "../database.ts";
import { KEPT_DETAILS } from "../entries.ts";

export interface RecordFilter {
  project?: string;
  session?: string;
  /** A sequence, excluded. */
  after?: number;
  /** Milliseconds since 1970. */
  since?: number;
  among?: number[];
}

const FACTS = "r.body -> '$.issuer.runtime.lessons'";
const IS_OURS = "f.channel = 'daemon' AND f.call IS NULL AND f.tool IS NULL";

const CONDITIONS: Record<keyof RecordFilter, string> = {
  project: `${FACTS} ->> 'project' = $project`,
  session: "f.session = $session",
  after: "f.sequence > $after",
  since: "+f.time >= $since",
  among: "f.sequence IN (SELECT value FROM json_each($among))",
};

export interface LessonsRow {
  sequence: number;
  time: number;
  session: string | null;
  /** As JSON text. */
  facts: string;
  kept: string | null;
}

/** Oldest first. `member` is a JSON path into the details. */
export function lessonsRows(
  database: Database,
  event: string,
  filter: RecordFilter,
  member?: string,
): Promise<LessonsRow[]> {
  const values = new Map<string, SqlValue | undefined>(
    Object.entries({ ...filter, among: filter.among && JSON.stringify(filter.among) }),
  );
  const used = Object.entries(CONDITIONS).filter(([name]) => values.get(name) !== undefined);
  const kept = member && `(SELECT ${KEPT_DETAILS} -> '${member}' FROM details d WHERE d.sequence = f.sequence)`;
  const index = filter.session === undefined ? "INDEXED BY facts_by_event" : "INDEXED BY facts_by_session";
  const sql = `SELECT f.sequence, f.time, f.session, ${FACTS} AS facts, ${kept ?? "NULL"} AS kept
    FROM facts f ${filter.among ? "NOT INDEXED" : index} CROSS JOIN receipts r USING (sequence)
    WHERE f.event = $event AND ${IS_OURS} ${used.map(([, condition]) => `AND ${condition}`).join(" ")} ORDER BY f.sequence`;
  const parameters = Object.fromEntries(used.map(([name]) => [`$${name}`, values.get(name) ?? null]));
  return database.all<LessonsRow>(sql, { ...parameters, $event: event });
}

export async function hasUsedLessons(database: Database): Promise<boolean> {
  const sql = `SELECT 1 FROM facts f WHERE f.event = 'lessons-session' AND ${IS_OURS} LIMIT 1`;
  return (await database.first(sql)) !== undefined;
}

export interface Derived {
  sequence: number;
  event: string;
  cites: number[];
}

/** The receipts from the start of `ranges` on whose details are still there, and were derived from others. Oldest first. */
export async function derivedSince(database: Database, ranges: Range[]): Promise<Derived[]> {
  const sql = `SELECT f.sequence, f.event, ${FACTS} -> 'cites' AS cites
    FROM facts f INDEXED BY facts_by_event CROSS JOIN details d USING (sequence) CROSS JOIN receipts r USING (sequence)
    WHERE f.event IN ('run', 'recall', 'lesson') AND ${IS_OURS} AND f.sequence >= ? AND ${KEPT_DETAILS} IS NOT NULL
    ORDER BY f.sequence`;
  const rows = await database.all<Omit<Derived, "cites"> & { cites: string }>(sql, [ranges[0]?.[0] ?? 0]);
  return rows.map((row) => ({ ...row, cites: JSON.parse(row.cites) }));
}
