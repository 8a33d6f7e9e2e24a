// What lessons do, as the user, when a session starts and when a turn ends.
import { poll } from "../../../common/poll.ts";
import { daemonStatus } from "../../../daemon/lifecycle/process.ts";
import type { Paths } from "../../../emitter-sdk/paths.ts";
import type { EventHead } from "../../../hosts/model.ts";
import { LIMITS } from "../limits.ts";
import { ask } from "./ask.ts";
import { type Project, readProject } from "./project.ts";
import { projectIdOf } from "./project-id.ts";
import { ProjectState } from "./state.ts";
import { surveyOf } from "./survey.ts";
import { verifyRun } from "./verify-run.ts";

const POLL_MS = 50;

/** Turns lessons on for a session, if they are not yet. False if they can't be. */
async function enrol(paths: Paths, { root, settings: { holdout } }: Project, session: string): Promise<boolean> {
  const project = await projectIdOf(paths, root);
  return !(await ask(paths, "lessons-session", { project, session, root, holdout })).isSealed;
}

async function ensureBaseline(paths: Paths, project: Project, session: string): Promise<void> {
  const state = new ProjectState(paths, project.root);
  const survey = state.baselineOf(session) ? undefined : surveyOf(project);
  if (survey) await state.keepBaseline(session, survey);
}

async function onStart(paths: Paths, project: Project, session: string, waits: boolean): Promise<string | undefined> {
  new ProjectState(paths, project.root).prune();
  await ensureBaseline(paths, project, session);
  if (waits) await poll(() => daemonStatus(paths), POLL_MS, LIMITS.daemonWaitMs);
  return (await enrol(paths, project, session)) ? undefined : "Lessons are paused, because details are sealed.";
}

async function onTurnEnd(
  paths: Paths,
  project: Project,
  session: string,
  isOver: boolean,
): Promise<string | undefined> {
  // A session that began before the setup, or while the daemon was down, joins here.
  if (!(await enrol(paths, project, session)) || !isOver) return undefined;
  const result = await verifyRun(paths, project, session);
  if (!result) await ensureBaseline(paths, project, session);
  return result?.line;
}

/** The line for the user, if there is one. `waits`: another hook is starting the daemon. */
export async function answer(
  paths: Paths,
  root: string,
  event: EventHead,
  waits: boolean,
): Promise<string | undefined> {
  const { role, sessionId, awaitsSubagent } = event;
  if (sessionId === undefined) return undefined;
  if (role === "session-start" || role === "prompt") return onStart(paths, readProject(root), sessionId, waits);
  return role === "turn-end" ? onTurnEnd(paths, readProject(root), sessionId, !awaitsSubagent) : undefined;
}
