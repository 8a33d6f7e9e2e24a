// What setup is going to do for one agent. Making a plan writes nothing.
import { realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "../../common/errors.ts";
import type { Config } from "../../daemon/config/schema.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import type { Setup } from "../../features/coverage/index.ts";
import type { Agent, Project } from "../../hosts/agent.ts";
import { variablesOf } from "../../hosts/environment.ts";
import { type HookFile, homeOf, isOurs, type NewHook, type StoredHook } from "../../hosts/hook-file.ts";
import { hooksIn } from "../../hosts/obstacles.ts";
import type { Choices } from "./choices.ts";
import { missingFolders } from "./folders.ts";
import { hooksFor, type Wiring, wiringOf } from "./wiring.ts";

export interface Plan {
  agent: Agent;
  /** Has the new hooks, and is yet to be saved. */
  file: HookFile;
  wiring: Wiring;
  hooks: NewHook[];
  formerHooks: StoredHook[];
  setup: Omit<Setup, "since">;
}

/** The real path of `--project`. */
export function projectOf(folder: string | undefined): Project {
  if (folder === undefined) return null;
  if (statSync(resolve(folder), { throwIfNoEntry: false })?.isDirectory()) return realpathSync(folder);
  throw new InputError(`${folder} is not a folder. Give --project the folder in which you start the agent.`);
}

/** Null where the hooks for all projects must serve this one too. */
function scopeOf(paths: Paths, agent: Agent, project: Project): Project {
  if (agent.hookPath(project) === agent.hookPath(null)) return null;
  const isCovered = hooksIn([agent.hookPath(null)], agent.openHooks).some((hook) => homeOf(hook) === paths.home);
  return isCovered && !agent.runsSameHookOnce ? null : project;
}

export function planFor(
  paths: Paths,
  agent: Agent,
  config: Config,
  wishes: Choices & { project: Project; hooksStartDaemon: boolean },
): Plan {
  const project = scopeOf(paths, agent, wishes.project);
  const file = agent.openHooks(agent.hookPath(project));
  const formerHooks = file.hooks().filter(isOurs);
  const wiring = { ...wiringOf(agent, formerHooks, config, wishes), start: wishes.hooksStartDaemon };
  const hooks = hooksFor(paths, agent, wiring);
  const before = { keptEmpty: file.emptyParts(), madeFolders: missingFolders(dirname(file.path)) };
  file.putOurs(hooks);
  return {
    agent,
    file,
    wiring,
    hooks,
    formerHooks,
    setup: { agent: agent.id, settings: file.path, project, variables: variablesOf(agent), ...before },
  };
}
