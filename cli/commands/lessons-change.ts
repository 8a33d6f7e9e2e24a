import { join } from "node:path";
import { InputError } from "../../common/errors.ts";
import { counted, print, printable } from "../../common/terminal.ts";
import { withDaemon } from "../../daemon/lifecycle/process.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { ask } from "../../features/lessons/project/ask.ts";
import { exportTo, isExportable } from "../../features/lessons/project/export.ts";
import { readProject } from "../../features/lessons/project/project.ts";
import { currentRoot } from "../../features/lessons/project/root.ts";
import { ProjectState } from "../../features/lessons/project/state.ts";
import { verifyRun } from "../../features/lessons/project/verify-run.ts";
import { findLesson, overviewsOf } from "./lessons-read.ts";

export async function remove({ id }: { id: number }): Promise<void> {
  const paths = homePaths();
  const { project, lesson } = await findLesson(id);
  if (lesson.state !== "removed")
    await withDaemon(paths, () => ask(paths, "lessons-remove", { project, lesson: lesson.id }));
  await print(`Lesson ${lesson.id} is removed, and will not be recalled or learned again.`);
  if (lesson.state === "exported") await print("Run `receipts lessons export` again to take it out of your files.");
}

export async function finalize(): Promise<void> {
  const [paths, project] = [homePaths(), readProject(currentRoot())];
  const result = await withDaemon(paths, () => verifyRun(paths, project));
  new ProjectState(paths, project.root).prune();
  await print(printable(result?.line ?? "No run waits for the verifier."));
  if (result?.hasPassed === false) process.exitCode = 1;
}

export async function exportLessons({ claudeMd, agentsMd }: { claudeMd?: boolean; agentsMd?: boolean }): Promise<void> {
  const names = [...(claudeMd ? ["CLAUDE.md"] : []), ...(agentsMd ? ["AGENTS.md"] : [])];
  if (names.length === 0) throw new InputError("Name the file to export to: --claude-md, --agents-md or both.");
  const [paths, root] = [homePaths(), currentRoot()];
  const [overview] = await overviewsOf(root);
  const helpful = overview?.lessons.filter(isExportable) ?? [];
  const fresh = helpful.filter(({ state }) => state === "active").map(({ id }) => id);

  // The measurement stops first: once a lesson is in the file, the held-out sessions read it too.
  async function stopMeasuring(): Promise<void> {
    const lessons = fresh.splice(0);
    if (overview && lessons.length > 0)
      await withDaemon(paths, () => ask(paths, "lessons-export", { project: overview.project, lessons }));
  }
  for (const path of names.map((name) => join(root, name))) {
    const hasChanged = await exportTo(path, helpful, stopMeasuring);
    const summary =
      helpful.length === 0
        ? "No lesson has measured as helpful"
        : `${counted(helpful.length, "lesson")} measured as helpful`;
    await print(printable(`${summary}. ${path} ${hasChanged ? "is updated" : "needs no change"}.`));
  }
}
