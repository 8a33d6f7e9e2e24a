// Puts a job's hooks beside the user's own, and takes them out again.
import { realpathSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../../common/errors.ts";
import { readBytesIfPresent } from "../../common/files.ts";
import { replaceFile } from "../../common/replace-file.ts";
import { shellWord } from "../../common/shell-words.ts";
import type { Config } from "../../daemon/config/schema.ts";
import { jobLockOf } from "../../daemon/lifecycle/job.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { beginCoverage } from "../../features/coverage/index.ts";
import type { Agent } from "../../hosts/agent.ts";
import { type Variables, variablesOf, withVariables } from "../../hosts/environment.ts";
import { guarded, guardedHomeOf } from "../../hosts/guarded-hook.ts";
import type { Hook, NewHook } from "../../hosts/hook-file.ts";
import { missingFolders, removeIfEmpty } from "../agents/folders.ts";
import { hooksFor, wiringOf } from "../agents/wiring.ts";
import { warn } from "../say.ts";
import type { Change, Journal } from "./journal.ts";

const isJobHook = (hook: Hook): boolean => guardedHomeOf(hook, "job") !== undefined;
const contentOf = (path: string): string | undefined => readBytesIfPresent(path)?.toString("base64");

/**
 * True while this run lives and its command runs. Once the temporary folder is cleared, another user could make a home
 * of the same name. A process id may be used again, so that is asked only where there is no `flock`.
 */
function whileJobRuns(paths: Paths): string {
  const [home, lock] = [shellWord(paths.home), shellWord(jobLockOf(paths))];
  const isAlive = `if command -v flock >/dev/null; then ! flock -ns ${lock} true; else kill -0 ${process.pid} 2>/dev/null; fi`;
  return `test -O ${home} && test ! -h ${home} && test -f ${lock} && ${isAlive}`;
}

/** The job reads the transcripts itself. A reader that a session's end had started could outlast the home. */
function jobHooks(paths: Paths, agent: Agent, config: Config): NewHook[] {
  const events = agent.events.map((event) => (event.role === "session-end" ? { ...event, role: undefined } : event));
  const hooks = hooksFor(paths, { ...agent, events }, { ...wiringOf(agent, [], config), start: true });
  return hooks.map((hook) => guarded(hook, "job", whileJobRuns(paths)));
}

/** The command may start its agent with our environment, or with a bare one. */
function placesOf(agent: Agent): Map<string, Variables> {
  const pathOf = (): string => agent.jobHookPath?.() ?? agent.hookPath(null);
  const environments = [variablesOf(agent), { HOME: process.env.HOME }];
  return new Map(environments.map((variables) => [withVariables(agent, variables, pathOf), variables]));
}

async function addTo(path: string, agent: Agent, hooks: NewHook[], journal: Journal): Promise<void> {
  const old = agent.openHooks(path);
  if (old.hooks().some(isJobHook)) await old.removeOurs([], isJobHook);
  const file = agent.openHooks(path);
  const change: Change = {
    agent: agent.id,
    path,
    before: contentOf(path),
    keptEmpty: file.emptyParts(),
    madeFolders: missingFolders(dirname(path)),
  };
  file.putOurs(hooks, isJobHook);
  journal.changes.push(change);
  await journal.save();
  await file.save();
  change.after = contentOf(path);
}

/** Settings that can't be changed stop the job only if their agent is `expected` to run. */
export async function addJobHooks(
  paths: Paths,
  config: Config,
  journal: Journal,
  { agents, expected }: { agents: Agent[]; expected: Agent[] },
): Promise<void> {
  for (const agent of agents) {
    const hooks = jobHooks(paths, agent, config);
    for (const [path, variables] of placesOf(agent)) {
      await beginCoverage(paths, { agent: agent.id, settings: path, project: null, variables });
      await addTo(path, agent, hooks, journal).catch((error) => {
        const problem = `${agent.title} can't be recorded. ${messageOf(error)}`;
        if (expected.includes(agent)) throw new InputError(problem);
        warn(problem);
      });
    }
  }
  await journal.save();
}

async function undo({ path, before, after, keptEmpty }: Change, agent: Agent | undefined): Promise<void> {
  const now = contentOf(path);
  if (now === undefined || now === before) return;
  if (now !== after) await agent?.openHooks(path).removeOurs(keptEmpty, isJobHook);
  else if (before === undefined) rmSync(realpathSync(path));
  else await replaceFile(path, Buffer.from(before, "base64"));
}

/** A file that nothing else has changed gets its bytes back. Any other loses only the job's hooks. */
export async function removeJobHooks(journal: Journal, agents: Agent[]): Promise<void> {
  for (const change of journal.changes.splice(0).reverse()) {
    try {
      await undo(
        change,
        agents.find(({ id }) => id === change.agent),
      );
      removeIfEmpty(change.madeFolders);
    } catch (error) {
      if (change.after !== undefined)
        warn(`The job's hooks stay in ${change.path}, where they do nothing. ${messageOf(error)}`);
    }
  }
}
