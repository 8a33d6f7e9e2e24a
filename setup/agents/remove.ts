import { existsSync } from "node:fs";
import { readIfPresent } from "../../common/files.ts";
import { type Paths, pathsOf } from "../../emitter-sdk/paths.ts";
import { activeSetups, endCoverage } from "../../features/coverage/index.ts";
import type { Agent } from "../../hosts/agent.ts";
import { type Hook, homeOf, isOurs } from "../../hosts/hook-file.ts";
import { loadAgent, loadAgents } from "../../hosts/load-agent.ts";
import { proxiedFiles } from "../mcp/proxied.ts";
import { say } from "../say.ts";
import { removeService, serviceOf } from "../service/service.ts";
import { stopForGood } from "../service/start.ts";
import { removeIfEmpty } from "./folders.ts";
import { undoGitIgnore } from "./git-ignore.ts";
import { projectOf } from "./plan.ts";
import { signCoverage, warnOfUndelivered } from "./sign-coverage.ts";
import { startsDaemon } from "./wiring.ts";

export interface Scope {
  /** Absent for every agent. */
  agent?: string;
  project?: string;
  /** Whether setup may start and stop daemons. */
  start: boolean;
}

/** The homes besides this one that `hooks` record in, as far as they are still there. */
export function otherHomes(hooks: Hook[], paths: Paths): Paths[] {
  const homes = new Set(hooks.flatMap((hook) => homeOf(hook) ?? []));
  return [...homes].filter((home) => home !== paths.home && existsSync(home)).map(pathsOf);
}

/** Once `hooks` are out of `settings`: ends their coverage, and stops the daemon if setup ran it for them alone. */
export async function leaveHome(home: Paths, settings: string, hooks: Hook[], { start }: Scope): Promise<void> {
  await endCoverage(home, settings);
  await signCoverage(home);
  if (!start || activeSetups(home).length > 0 || proxiedFiles(home).length > 0) return;
  const startedByHook = hooks.some((hook) => homeOf(hook) === home.home && startsDaemon(hook));
  if (removeService(serviceOf(home)) || (startedByHook && (await stopForGood(home)))) {
    await say(`The daemon of ${home.home} has stopped. Its receipts and their key stay there.`);
    await warnOfUndelivered(home);
  }
}

export async function removeHooks(paths: Paths, agent: Agent, settings: string, scope: Scope): Promise<void> {
  const file = agent.openHooks(settings);
  const ours = file.hooks().filter(isOurs);
  const homes = [paths, ...otherHomes(ours, paths)];
  const setup = homes.flatMap((home) => activeSetups(home, "user")).find((one) => one.settings === settings);
  await file.removeOurs(setup?.keptEmpty ?? []);
  if (setup?.project) await undoGitIgnore(setup.project, settings);
  removeIfEmpty(setup?.madeFolders ?? []);
  await say(ours.length > 0 ? `The hooks are out of ${settings}.` : `${settings} has no hooks of ours.`);
  if (ours.length > 0 && file.hooks().length > 0) await say(...(agent.advice.removed ?? []));
  for (const home of homes) await leaveHome(home, settings, ours, scope);
}

/** With neither an agent nor a project, from every file that setup has written for this home. */
export async function removeAgents(paths: Paths, scope: Scope): Promise<void> {
  const project = projectOf(scope.project);
  if (activeSetups(paths, "managed").some(({ agent }) => agent === (scope.agent ?? agent))) {
    await say("The hooks in an administrator's settings stay. Only root can take them out.");
  }
  if (scope.agent !== undefined) {
    const agent = await loadAgent(scope.agent);
    return removeHooks(paths, agent, agent.hookPath(project), scope);
  }
  const setups = activeSetups(paths, "user").filter((setup) => project === null || setup.project === project);
  const targets = (await loadAgents()).flatMap((agent) => {
    const recorded = setups.filter((setup) => setup.agent === agent.id).map(({ settings }) => settings);
    const usual = [agent.hookPath(project)].filter((path) => readIfPresent(path)?.includes("/receipts-hook"));
    return [...new Set([...recorded, ...usual])].map((settings) => ({ agent, settings }));
  });
  if (targets.length === 0) await say("No agent has hooks of ours.");
  for (const { agent, settings } of targets) await removeHooks(paths, agent, settings, scope);
}
