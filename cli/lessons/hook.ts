// The hook that runs as the user at SessionStart and Stop. It never blocks the host, and never speaks to the model.
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { LIMITS } from "../../daemon/lessons/limits.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { daemonStatus } from "../daemon-process.ts";
import { jsonLine, print, printable } from "../terminal.ts";
import { ask } from "./ask.ts";
import { judge } from "./judge.ts";
import { findRoot, type Project, readProject } from "./project.ts";
import { ProjectState } from "./state.ts";
import { surveyOf } from "./survey.ts";

const POLL_MS = 50;

const eventSchema = z.looseObject({
  hook_event_name: z.string(),
  session_id: z.string(),
  cwd: z.string().optional(),
  background_tasks: z.array(z.looseObject({ type: z.string(), status: z.string() })).catch([]),
});

type HookEvent = z.infer<typeof eventSchema>;

/** Turns lessons on for a session, if they are not yet. False if they can't be. */
async function enrol(paths: Paths, project: Project, session: string): Promise<boolean> {
  const state = new ProjectState(paths, project.root);
  const { holdout } = project.settings;
  return !(await ask(paths, "lessons-session", { project: state.id(), session, root: project.root, holdout })).isSealed;
}

function ensureBaseline(paths: Paths, project: Project, session: string): void {
  const state = new ProjectState(paths, project.root);
  const survey = state.baselineOf(session) ? undefined : surveyOf(project);
  if (survey) state.keepBaseline(session, survey);
}

async function onStart(paths: Paths, project: Project, session: string, waits: boolean): Promise<string | undefined> {
  new ProjectState(paths, project.root).prune();
  ensureBaseline(paths, project, session);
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
  if (!judgement) ensureBaseline(paths, project, event.session_id);
  return judgement?.line;
}

async function answer(paths: Paths, waits: boolean): Promise<string | undefined> {
  const event = eventSchema.safeParse(JSON.parse(await text(process.stdin))).data;
  if (!event) throw new Error("The input is not an event of Claude Code.");
  const root = findRoot(process.env.CLAUDE_PROJECT_DIR || event.cwd || process.cwd());
  if (root === undefined) return undefined;
  if (event.hook_event_name === "SessionStart") return onStart(paths, readProject(root), event.session_id, waits);
  return event.hook_event_name === "Stop" ? onStop(paths, readProject(root), event) : undefined;
}

/** Always exits 0: at Stop, exit 2 would force another turn. */
export async function runHook(paths: Paths, waits: boolean): Promise<void> {
  const line = await answer(paths, waits).catch(
    (error) => `Lessons were skipped. ${error instanceof SyntaxError ? "The input is not JSON." : messageOf(error)}`,
  );
  if (line !== undefined) await print(jsonLine({ systemMessage: `receipts: ${printable(line)}` }));
}
