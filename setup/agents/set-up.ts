import { existsSync } from "node:fs";
import { InputError } from "../../common/errors.ts";
import { jsonBlock, print } from "../../common/terminal.ts";
import type { Config } from "../../daemon/config/schema.ts";
import { daemonStatus } from "../../daemon/lifecycle/process.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import { isSystemHome, type Paths } from "../../emitter-sdk/paths.ts";
import { activeSetups, beginCoverage } from "../../features/coverage/index.ts";
import { ensureToken } from "../../features/http/token.ts";
import { setUpLessons } from "../../features/lessons/project/setup.ts";
import type { Agent } from "../../hosts/agent.ts";
import { homeOf, isOurs } from "../../hosts/hook-file.ts";
import { isInstalled, loadAgent, loadAgents } from "../../hosts/load-agent.ts";
import { hooksIn } from "../../hosts/obstacles.ts";
import { installHome } from "../programs/install.ts";
import { say } from "../say.ts";
import { availableService } from "../service/service.ts";
import { ensureDaemon } from "../service/start.ts";
import { adviceFor, warningsFor } from "./advice.ts";
import { type Choices, configure, describeContent, isEnforcing, isNewHome } from "./choices.ts";
import { ConfigFile } from "./config-file.ts";
import { haveGitIgnore } from "./git-ignore.ts";
import { type Plan, planFor, projectOf } from "./plan.ts";
import { probeHook, probeHttp } from "./probe.ts";
import { leaveHome, otherHomes, removeHooks, type Scope } from "./remove.ts";
import { hooksFor, wiringOf } from "./wiring.ts";

export interface SetupOptions extends Scope, Choices {
  print?: boolean;
}

async function agentsFor(options: SetupOptions): Promise<Agent[]> {
  if (options.agent !== undefined) {
    const agent = await loadAgent(options.agent);
    const unfit = (["enforce", "lessons", "http"] as const).find(
      (name) => options[name] && !agent.options.includes(name),
    );
    if (unfit) throw new InputError(`--${unfit} does not apply to ${agent.title}. Leave it out.`);
    return [agent];
  }
  const all = await loadAgents();
  const installed = all.filter(isInstalled);
  if (installed.length > 0) return installed;
  const names = all.map(({ id }) => id).join(", ");
  throw new InputError(`No agent was found. Install one, or name it: \`receipts setup AGENT\`, with one of ${names}.`);
}

/** For one agent that is named, the content of its file. Otherwise each content under its path. */
function printPlans(plans: Plan[], isNamed: boolean): Promise<void> {
  const contents = Object.fromEntries(plans.map(({ file, hooks }) => [file.path, file.contentWith(hooks)]));
  const shown = isNamed ? Object.values(contents)[0] : contents;
  return print(typeof shown === "string" ? shown : jsonBlock(shown));
}

async function applyPlan(paths: Paths, { agent, file, formerHooks, setup }: Plan, scope: Scope): Promise<void> {
  await say(`${agent.title}: the hooks ${(await file.save()) ? "are now" : "were already"} in ${file.path}.`);
  await beginCoverage(paths, setup);
  for (const former of otherHomes(formerHooks, paths)) {
    await say(`They replace those that recorded in ${former.home}.`);
    if (existsSync(former.config)) await say(`${former.config} no longer applies: see ${paths.config}.`);
    await leaveHome(former, file.path, formerHooks, scope);
  }
  if (setup.project !== null) {
    if (await haveGitIgnore(setup.project, file.path)) return;
    return say("Git tracks that file, which now holds a path of this machine. Don't commit that change.");
  }
  if (scope.project !== undefined) await say("They record every project, so this one needs no hooks of its own.");
  const twins = activeSetups(paths).filter((other) => other.agent === agent.id && other.project !== null);
  for (const { settings } of agent.runsSameHookOnce ? [] : twins) {
    await say("A project's own hooks would now record each call a second time.");
    await removeHooks(paths, agent, settings, scope);
  }
}

/** The user's own hooks would record each call a second time. */
async function leaveToAdministrator(paths: Paths, agent: Agent, scope: Scope): Promise<void> {
  await say(`${agent.title}: an administrator's hooks record it.`);
  const own = activeSetups(paths, "user").flatMap((setup) => (setup.agent === agent.id ? setup.settings : []));
  const usual = [agent.hookPath(null)].filter((path) => hooksIn([path], agent.openHooks).some(isOurs));
  for (const settings of new Set([...own, ...usual])) await removeHooks(paths, agent, settings, scope);
}

/** The mode, the port and who starts the daemon hold for the whole home, so the hooks of its other setups follow. */
async function rewireOthers(paths: Paths, config: Config, start: boolean | undefined): Promise<void> {
  for (const { agent: id, settings, project } of activeSetups(paths, "user")) {
    try {
      const agent = await loadAgent(id);
      const file = agent.openHooks(settings);
      const hooks = file.hooks().filter(isOurs);
      if (!hooks.some((hook) => homeOf(hook) === paths.home)) continue;
      const wiring = wiringOf(agent, hooks, config);
      file.putOurs(hooksFor(paths, agent, { ...wiring, start: start ?? wiring.start }));
      if (await file.save())
        await say(`The hooks in ${settings} were brought into line.`, ...warningsFor(agent, project));
    } catch (error) {
      await say(`Warning: ${messageOf(error)}`);
    }
  }
}

async function sendTestEvents(paths: Paths, plans: Plan[]): Promise<void> {
  if (!(await daemonStatus(paths))) {
    return say("The daemon is not running, so nothing is recorded yet. Start it with `receipts daemon start`.");
  }
  for (const { agent, wiring } of plans) {
    const problem = probeHook(paths, agent, "setup") ?? (wiring.port && (await probeHttp(paths, wiring.port, "setup")));
    if (problem) throw new Error(`The hooks of ${agent.title} are set up, but a test event failed. ${problem}`);
  }
  if (plans.length > 0) await say(`A test event went through the hook, and has its receipt in ${paths.home}.`);
}

/** Sets up the agent that `options` names, or else each that is installed. */
export async function setUpAgents(paths: Paths, options: SetupOptions): Promise<void> {
  const [agents, project] = [await agentsFor(options), projectOf(options.project)];
  const starts = options.start && !isSystemHome(paths);
  const service = starts ? availableService(paths) : undefined;
  const hooksStartDaemon = starts && !service;

  // Whatever is wrong with the user's files shows before anything is written.
  const config = new ConfigFile(paths.config, { readOnly: isSystemHome(paths) });
  const { content = isNewHome(paths) || undefined } = options;
  await configure(config, { ...options, content });
  const managed = agents.filter(({ id }) => activeSetups(paths, "managed").some(({ agent }) => agent === id));
  const plan = (): Plan[] =>
    agents
      .filter((agent) => options.print || !managed.includes(agent))
      .map((agent) => planFor(paths, agent, config.values, { ...options, project, hooksStartDaemon }));
  const drafts = plan();
  if (options.print) return printPlans(drafts, options.agent !== undefined);

  // The daemon is up before the hooks are, so that a session that is open meets no gap.
  await installHome(paths);
  if (drafts.some(({ wiring }) => wiring.port !== undefined)) await ensureToken(paths);
  await config.save();
  if (starts) await ensureDaemon(paths, service);

  // The files are read anew, since an agent that is running may have rewritten its own meanwhile.
  const plans = plan();
  const enforces = isEnforcing(config.values);
  for (const each of plans) {
    await applyPlan(paths, each, options);
    await say(...adviceFor(paths, each, project, enforces));
  }
  for (const agent of managed) await leaveToAdministrator(paths, agent, options);
  await rewireOthers(paths, config.values, starts ? hooksStartDaemon : undefined);
  if (options.lessons) await say(...setUpLessons(paths, project ?? process.cwd(), agents));
  await sendTestEvents(paths, plans);
  if (content) await say(describeContent(config.values));
  if (enforces) await say("The policy is enforced: no call runs while the daemon is down. --no-enforce ends that.");
  await say("Next: work as usual, then run `receipts list`. `receipts import` adds your past work.");
}
