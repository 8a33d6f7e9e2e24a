// Reads what lessons have put in the chain. Only the daemon's channel counts, which no emitter can claim.
import type { Range } from "../../../receipt/types.ts";
import type { Database, SqlValue } from "../../../store/database.ts";
import { KEPT_DETAILS } from "../../../store/entries.ts";
import type { LessonsEvent, LessonsRecord, Teaching, Witness } from "../records.ts";
import type { Evidence } from "../worth.ts";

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

type Row = Pick<LessonsRecord<LessonsEvent>, "sequence" | "time" | "session"> & { facts: string; kept: string | null };

/** Oldest first. `member` is a JSON path into the details. */
function rowsOf(database: Database, event: LessonsEvent, filter: RecordFilter, member?: string): Promise<Row[]> {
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
  return database.all<Row>(sql, { ...parameters, $event: event });
}

function recordOf<Event extends LessonsEvent>(
  event: Event,
  { sequence, time, session, facts }: Row,
): LessonsRecord<Event> {
  return { event, sequence, time, session, facts: JSON.parse(facts) };
}

export async function recordsOf<Event extends LessonsEvent>(
  database: Database,
  event: Event,
  filter: RecordFilter = {},
): Promise<LessonsRecord<Event>[]> {
  return (await rowsOf(database, event, filter)).map((row) => recordOf(event, row));
}

export async function witnessesOf(database: Database, filter: RecordFilter): Promise<Witness[]> {
  return (await rowsOf(database, "lesson", filter, "$.context")).flatMap((row) => {
    if (row.kept === null) return [];
    const record = recordOf("lesson", row);
    const { summary: _summary, ...teaching }: Teaching & { summary?: string } = JSON.parse(row.kept);
    return [{ ...record, lesson: record.facts.lesson ?? record.sequence, teaching }];
  });
}

/** The words of the prompt that the `run` receipt at `sequence` stands for. None once they are erased. */
export async function wordsOfRun(database: Database, sequence: number): Promise<string[]> {
  const [row] = await rowsOf(database, "run", { among: [sequence] }, "$.context.words");
  return JSON.parse(row?.kept ?? "[]");
}

/** Each project's folder, which is null where every receipt that named it is erased. */
export async function foldersOfProjects(database: Database): Promise<Map<string, string | null>> {
  const folders = new Map<string, string | null>();
  for (const row of await rowsOf(database, "lessons-session", {}, "$.cwd")) {
    const { project } = recordOf("lessons-session", row).facts;
    folders.set(project, row.kept === null ? (folders.get(project) ?? null) : JSON.parse(row.kept));
  }
  return folders;
}

export async function evidenceOf(database: Database, project: string): Promise<Evidence> {
  return {
    sessions: await recordsOf(database, "lessons-session", { project }),
    recalls: await recordsOf(database, "recall", { project }),
    verifications: await recordsOf(database, "verification", { project }),
    exports: await recordsOf(database, "lessons-exported", { project }),
  };
}

export async function hasUsedLessons(database: Database): Promise<boolean> {
  const sql = `SELECT 1 FROM facts f WHERE f.event = 'lessons-session' AND ${IS_OURS} LIMIT 1`;
  return (await database.first(sql)) !== undefined;
}

export interface Derived {
  sequence: number;
  event: LessonsEvent;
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
