// Lessons and their measured effect, from the chain alone: no daemon and no search index is needed.

import type { Database } from "../../store/database.ts";
import { Experiment, type Measurement } from "./experiment.ts";
import { evidenceOf, foldersOfProjects, recordsOf, statementsOf } from "./read-records.ts";
import type { Arm, Teaching } from "./records.ts";
import { sentenceOf } from "./wording.ts";

export type { Comparison, Finding, Measurement } from "./experiment.ts";

export interface LessonOverview {
  /** The sequence of the receipt that first stated it. */
  id: number;
  /** Only an active lesson is recalled. A retired one measured as harmful, or only lists files. */
  state: "active" | "exported" | "retired" | "removed";
  /** One line with Markdown code spans. It is recorded text, which a view has to keep inert. */
  text: string;
  teaching: Teaching;
  learned_at: string;
  /** The receipts that `text` rests on. */
  cites: number[];
  /** Its `lesson` receipts: one for each run that taught it. */
  witnesses: number[];
  worth: Measurement;
}

export interface ProjectOverview {
  project: string;
  /** Recorded text. Null where it was erased. */
  folder: string | null;
  /** All sessions, whether or not a lesson matched in them. */
  sessions: Record<Arm, number>;
  verifications: number;
  overall: Measurement;
  /** Oldest first. */
  lessons: LessonOverview[];
}

async function overviewOf(database: Database, project: string, folder: string | null): Promise<ProjectOverview> {
  const evidence = await evidenceOf(database, project);
  const experiment = new Experiment(evidence);
  const retirements = await recordsOf(database, "lesson-retired", { project });
  const reasons = new Map(retirements.map(({ facts }) => [facts.lesson, facts.reason]));
  const stateOf = (id: number, { failure }: Teaching): LessonOverview["state"] => {
    if (reasons.has(id)) return reasons.get(id) === "harmful" ? "retired" : "removed";
    if (experiment.isExported(id)) return "exported";
    return failure ? "active" : "retired";
  };

  const lessons = new Map<number, LessonOverview>();
  for (const { lesson: id, sequence, time, teaching, facts } of await statementsOf(database, { project })) {
    const lesson = lessons.get(id) ?? {
      id,
      state: stateOf(id, teaching),
      text: sentenceOf(teaching),
      teaching,
      learned_at: new Date(time).toISOString(),
      cites: facts.cites,
      witnesses: [],
      worth: experiment.of(id),
    };
    lessons.set(id, lesson);
    lesson.witnesses.push(sequence);
  }
  const heldOut = evidence.sessions.filter(({ facts }) => facts.arm === "holdout").length;
  return {
    project,
    folder,
    sessions: { lessons: evidence.sessions.length - heldOut, holdout: heldOut },
    verifications: evidence.verifications.length,
    overall: experiment.overall(),
    lessons: [...lessons.values()].sort((one, other) => one.id - other.id),
  };
}

/** Every project that has had a session with lessons on, or just the one. Empty where lessons were never used. */
export async function lessonsOverview(database: Database, only?: string): Promise<ProjectOverview[]> {
  const overviews: ProjectOverview[] = [];
  for (const [project, folder] of await foldersOfProjects(database)) {
    if (only === undefined || project === only) overviews.push(await overviewOf(database, project, folder));
  }
  return overviews;
}
