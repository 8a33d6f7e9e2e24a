import { existsSync } from "node:fs";
import { type Finding, failure, ok, type Problem, warning } from "../../common/findings.ts";
import { shellWord } from "../../common/shell-words.ts";
import type { Config } from "../../daemon/config/schema.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import { hookUrl } from "../../features/http/limits.ts";
import { TOKEN_VARIABLE } from "../../features/http/token.ts";
import type { Agent, Project } from "../../hosts/agent.ts";
import { DEFAULT_AGENT } from "../../hosts/agents.ts";
import { guardedHomeOf, isManagedForUs } from "../../hosts/guarded-hook.ts";
import { homeOf, isOurHttpHook, type StoredHook } from "../../hosts/hook-file.ts";
import { isInstalled } from "../../hosts/load-agent.ts";
import { wiringOf } from "../agents/wiring.ts";
import { proxiedFiles } from "../mcp/proxied.ts";
import type { DoctorContext } from "./context.ts";

const filesOf = (hooks: StoredHook[]): string => [...new Set(hooks.map(({ file }) => file))].join(" and ");

const RUN_SYSTEM_SETUP = "Run `sudo receipts setup --system`.";

function runSetup({ id }: { id: string }, project: Project = null): string {
  return `Run \`receipts setup ${id}${project === null ? "" : ` --project ${shellWord(project)}`}\`.`;
}

/** Those that were written by hand count too. */
function records(agent: Agent, hook: StoredHook): boolean {
  const { words } = hook;
  const isGuarded = (guardedHomeOf(hook, "job") ?? guardedHomeOf(hook, "managed")) !== undefined;
  if (isGuarded && !isManagedForUs(hook)) return false;
  const host = words.includes("--host") ? words[words.indexOf("--host") + 1] : DEFAULT_AGENT.id;
  return isOurHttpHook(hook) || (host === agent.id && words.some((word) => word.includes("receipts-hook")));
}

function readHooks(agent: Agent, project: Project): { hooks: StoredHook[]; unreadable: Problem[] } {
  const [hooks, unreadable]: [StoredHook[], Problem[]] = [[], []];
  for (const path of new Set(agent.hookPaths(project))) {
    try {
      hooks.push(...agent.openHooks(path).hooks());
    } catch (error) {
      unreadable.push(failure(messageOf(error), `${agent.title} runs no hook from that file until it can read it.`));
    }
  }
  return { hooks: hooks.filter((hook) => records(agent, hook)), unreadable };
}

function doubled(agent: Agent, hooks: StoredHook[]): Problem[] {
  const identityOf = ({ words, http }: StoredHook): string => JSON.stringify([words, http?.url]);
  const runApart = (one: StoredHook, other: StoredHook): boolean =>
    agent.runsSameHookOnce ? identityOf(one) !== identityOf(other) : one !== other;
  const twice = hooks.filter((one) => hooks.some((other) => other.event === one.event && runApart(one, other)));
  const events = [...new Set(twice.map(({ event }) => event))].join(", ");
  const fix = `Keep one: delete the other, or take it out with \`receipts setup ${agent.id} --remove [--project DIR]\`.`;
  return twice.length > 0 ? [warning(`${events} would be recorded twice, by hooks in ${filesOf(twice)}.`, fix)] : [];
}

function missing(agent: Agent, hooks: StoredHook[], project: Project): Problem[] {
  const events = agent.events.filter(({ name }) => !hooks.some(({ event, isPartial }) => event === name && !isPartial));
  if (events.length === 0) return [];
  const where = project === null ? "your settings" : `the settings for ${project}`;
  const what = hooks.length === 0 ? "" : `every ${events.map(({ name }) => name).join(", ")} event of `;
  return [failure(`No hook in ${where} records ${what}${agent.title}.`, runSetup(agent, project))];
}

function elsewhere(agent: Agent, hooks: StoredHook[], home: string): Problem[] {
  const others = new Set(hooks.flatMap((hook) => homeOf(hook) ?? []).filter((other) => other !== home));
  const fix = (other: string): string => `${runSetup(agent)} Or, to check that home, set RECEIPTS_HOME=${other}.`;
  return [...others].map((other) => failure(`Hooks of ${agent.title} record in ${other}, not in ${home}.`, fix(other)));
}

/** Hooks that `config.toml` has been edited away from. */
function outOfLine(agent: Agent, hooks: StoredHook[], config: Config, fix: string): Problem[] {
  const { enforce, port } = wiringOf(agent, hooks, config);
  const beforeCall = agent.events.find(({ role }) => role === "before-call")?.name;
  const inOtherMode = hooks.filter(
    ({ event, words }) => event === beforeCall && words.includes("--enforce") !== enforce,
  );
  const http = hooks.filter(isOurHttpHook);
  const astray = http.filter((hook) => port === undefined || hook.http?.url !== hookUrl(port));
  const hook = `the hook in ${filesOf(inOtherMode)}`;
  return [
    inOtherMode.length > 0 &&
      (enforce
        ? failure(`The policy is enforced, but ${hook} lets calls run when it fails.`, fix)
        : warning(`The policy is not enforced, but ${hook} blocks calls when it fails.`, fix)),
    astray.length > 0 && failure(`The HTTP hooks in ${filesOf(astray)} don't name the daemon's port.`, fix),
    http.length > 0 &&
      !process.env[TOKEN_VARIABLE] &&
      warning(
        `${TOKEN_VARIABLE} is not set here, and HTTP hooks record nothing without it.`,
        `${fix} It prints the line to add to your shell.`,
      ),
  ].filter((problem) => problem !== false);
}

/**
 * Checks each place that setup covers, and the current folder, whose settings can override the user's. An agent that
 * has neither a setup nor hooks gives no finding.
 */
function checkAgent({ paths, config, setupsOf }: DoctorContext, agent: Agent): Finding[] {
  const covered = setupsOf(agent)
    .map(({ project }) => project)
    .filter((project) => project === null || existsSync(project));
  const problems: Problem[] = [];
  const all: StoredHook[] = [];
  for (const project of new Set([...covered, process.cwd()])) {
    const { hooks, unreadable } = readHooks(agent, project);
    if (hooks.length === 0 && !covered.includes(project)) continue;
    all.push(...hooks);
    problems.push(...unreadable, ...agent.obstacles(project), ...doubled(agent, hooks));
    problems.push(...elsewhere(agent, hooks, paths.home));
    if (config)
      problems.push(
        ...outOfLine(agent, hooks, config, hooks.some(isManagedForUs) ? RUN_SYSTEM_SETUP : runSetup(agent, covered[0])),
      );
    if (covered.includes(project)) problems.push(...missing(agent, hooks, project));
    else if (covered.length === 0) problems.push(...missing(agent, hooks, null));
  }
  if (problems.length === 0 && all.length > 0) return [ok(`${agent.title}: the hooks are in ${filesOf(all)}.`)];
  return [...new Map(problems.map((problem) => [problem.message, problem])).values()];
}

export function checkSettings(context: DoctorContext): Finding[] {
  const checked = context.agents.map((agent) => ({ agent, findings: checkAgent(context, agent) }));
  const findings = checked.flatMap((each) => each.findings);
  const left = checked
    .filter((each) => each.findings.length === 0 && isInstalled(each.agent))
    .map(({ agent }) => agent);
  const isInUse = findings.length > 0 || proxiedFiles(context.paths).length > 0;
  const notRecorded = (isInUse || left.length > 0 ? left : [DEFAULT_AGENT]).map((agent) =>
    (isInUse ? warning : failure)(`No hook in your settings records ${agent.title}.`, runSetup(agent)),
  );
  return [...findings, ...notRecorded];
}
