// What lessons do, as the user, when a session starts and when a turn stops.
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { daemonStatus } from "../../../daemon/lifecycle/process.ts";
import type { Paths } from "../../../emitter-sdk/paths.ts";
import { LIMITS } from "../limits.ts";
import { ask } from "./ask.ts";
import { judge } from "./judge.ts";
import { type Project, readProject } from "./project.ts";
import { ProjectState } from "./state.ts";
import { surveyOf } from "./survey.ts";

const POLL_MS = 50;

const eventSchema = z.looseObject({
  hook_event_name: z.string(),
  session_id: z.string(),
  background_tasks: z.array(z.looseObject({ type: z.string(), status: z.string() })).catch([]),
});

type HookEvent = z.infer<typeof eventSchema>;

/** Turns lessons on for a session, if they are not yet. False if they can't be. */
async function enrol(paths: Paths, project: Project, session: string): Promise<boolean> {
  const state = new ProjectState(paths, project.root);
  const { holdout } = project.settings;
  return !(await ask(paths, "lessons-session", { project: state.id(), session, root: project.root, holdout })).isSealed;
}

async function ensureBaseline(paths: Paths, project: Project, session: string): Promise<void> {
  const state = new ProjectState(paths, project.root);
  const survey = state.baselineOf(session) ? undefined : surveyOf(project);
  if (survey) await state.keepBaseline(session, survey);
}

async function onStart(paths: Paths, project: Project, session: string, waits: boolean): Promise<string | undefined> {
  new ProjectState(paths, project.root).prune();
  await ensureBaseline(paths, project, session);
  const deadline = Date.now() + (waits ? LIMITS.daemonWaitMs : 0);
  while (Date.now() < deadline && !(await daemonStatus(paths))) await sleep(POLL_MS);
  return (await enrol(paths, project, session)) ? undefined : "Lessons are paused, because details are sealed.";
}

async function onStop(paths: Paths, project: Project, event: HookEvent): Promise<string | undefined> {
  // A session that began before the setup, or while the daemon was down, joins here.
  if (!(await enrol(paths, project, event.session_id))) return undefined;
  // A subagent is still at work. Its end brings another Stop.
  if (event.background_tasks.some(({ type, status }) => type.includes("agent") && status === "running"))
    return undefined;
  const judgement = await judge(paths, project, event.session_id);
  if (!judgement) await ensureBaseline(paths, project, event.session_id);
  return judgement?.line;
}

/** The line for the user, if there is one. `waits`: another hook is starting the daemon. */
export async function answer(paths: Paths, root: string, input: unknown, waits: boolean): Promise<string | undefined> {
  const event = eventSchema.safeParse(input).data;
  if (!event) throw new Error("The input is not an event of Claude Code.");
  if (event.hook_event_name === "SessionStart") return onStart(paths, readProject(root), event.session_id, waits);
  return event.hook_event_name === "Stop" ? onStop(paths, readProject(root), event) : undefined;
}
