// Reads what lessons have put in the chain.
import type { Database } from "../../store/database.ts";
import { type LessonsRow, lessonsRows, type RecordFilter } from "../../store/queries/lessons.ts";
import type { Evidence } from "./experiment.ts";
import type { LessonsEvent, LessonsRecord, Statement, Teaching } from "./records.ts";

function recordOf<Event extends LessonsEvent>(
  event: Event,
  { sequence, time, session, facts }: LessonsRow,
): LessonsRecord<Event> {
  return { event, sequence, time, session, facts: JSON.parse(facts) };
}

export async function recordsOf<Event extends LessonsEvent>(
  database: Database,
  event: Event,
  filter: RecordFilter = {},
): Promise<LessonsRecord<Event>[]> {
  return (await lessonsRows(database, event, filter)).map((row) => recordOf(event, row));
}

export async function statementsOf(database: Database, filter: RecordFilter): Promise<Statement[]> {
  return (await lessonsRows(database, "lesson", filter, "$.context")).flatMap((row) => {
    if (row.kept === null) return [];
    const record = recordOf("lesson", row);
    const { summary: _summary, ...teaching }: Teaching & { summary?: string } = JSON.parse(row.kept);
    return [{ ...record, lesson: record.facts.lesson ?? record.sequence, teaching }];
  });
}

/** The words of the prompt that the `run` receipt at `sequence` stands for. None once they are erased. */
export async function wordsOfRun(database: Database, sequence: number): Promise<string[]> {
  const [row] = await lessonsRows(database, "run", { among: [sequence] }, "$.context.words");
  return JSON.parse(row?.kept ?? "[]");
}

/** Each project's folder, which is null where every receipt that named it is erased. */
export async function foldersOfProjects(database: Database): Promise<Map<string, string | null>> {
  const folders = new Map<string, string | null>();
  for (const row of await lessonsRows(database, "lessons-session", {}, "$.cwd")) {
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

/** A project's worktrees share its lessons, but each has its own runs to verify. */
export async function sessionsIn(database: Database, project: string, folder: string): Promise<Set<string | null>> {
  const rows = await lessonsRows(database, "lessons-session", { project }, "$.cwd");
  return new Set(rows.filter(({ kept }) => JSON.parse(kept ?? "null") === folder).map(({ session }) => session));
}
