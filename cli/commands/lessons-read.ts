import { jsonBlock, jsonLine, print } from "../../common/terminal.ts";
import { type LessonOverview, lessonsOverview, type ProjectOverview } from "../../features/lessons/overview.ts";
import { projectIdOf } from "../../features/lessons/project/project-id.ts";
import { findRoot } from "../../features/lessons/project/root.ts";
import { detailOf, headingOf, listOf, statsOf } from "../../features/lessons/views.ts";
import { withStore } from "../command.ts";

export interface ReadOptions {
  json?: boolean;
  all?: boolean;
}

/** Of the project at `root`, or with none of every project. */
export function overviewsOf(root: string | undefined): Promise<ProjectOverview[]> {
  return withStore(
    async (database, paths) => lessonsOverview(database, root && (await projectIdOf(paths, root))),
    () => [],
  );
}

async function printProjects(
  { json, all }: ReadOptions,
  view: (project: ProjectOverview) => string[],
  values: (project: ProjectOverview) => object[],
): Promise<void> {
  const projects = await overviewsOf(all ? undefined : findRoot(process.cwd()));
  if (json) return print(...projects.flatMap(values).map(jsonLine));
  if (projects.length === 0) {
    return print(
      "No session has had lessons on yet, so there is too little data. `receipts setup --lessons` turns them on.",
    );
  }
  for (const [at, project] of projects.entries())
    await print(...(at > 0 ? [""] : []), headingOf(project), ...view(project));
}

export function list(options: ReadOptions): Promise<void> {
  return printProjects(options, listOf, ({ project, folder, lessons }) =>
    lessons.map((lesson) => ({ ...lesson, project, folder })),
  );
}

export function stats(options: ReadOptions): Promise<void> {
  return printProjects(options, statsOf, (project) => [
    { ...project, lessons: project.lessons.map(({ id, state, worth }) => ({ id, state, worth })) },
  ]);
}

/** Any of a lesson's own receipts names it. */
export async function findLesson(id: number): Promise<{ project: string; lesson: LessonOverview }> {
  for (const { project, lessons } of await overviewsOf(undefined)) {
    const lesson = lessons.find((one) => one.id === id || one.witnesses.includes(id));
    if (lesson) return { project, lesson };
  }
  throw new Error(`There is no lesson ${id}. \`receipts lessons list --all\` shows those that there are.`);
}

export async function show({ id, json }: { id: number; json?: boolean }): Promise<void> {
  const { lesson } = await findLesson(id);
  await print(...(json ? [jsonBlock(lesson)] : detailOf(lesson)));
}
