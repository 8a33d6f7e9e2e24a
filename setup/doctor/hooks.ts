import { existsSync } from "node:fs";
import type { Config } from "../../daemon/config/schema.ts";
import { activeSetups } from "../../features/coverage/index.ts";
import { hookUrl } from "../../features/http/limits.ts";
import { TOKEN_VARIABLE } from "../../features/http/token.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { hooksIn, type Registered } from "../claude-settings.ts";
import { argumentsOf, EVENTS, homeOf, isHttpEntry } from "../hook-entries.ts";
import { isEnforcing } from "../wiring.ts";
import { type Finding, failure, orOk, type Problem, RUN_SETUP, warning } from "./finding.ts";
import type { Patient } from "./patient.ts";
import { type Layers, obstaclesToHooks, readLayers } from "./settings.ts";

type Placed = Registered & { file: string };

/** Those that were written by hand count too. */
function recordingHooks({ files }: Layers): Placed[] {
  const records = (entry: JsonObject): boolean =>
    isHttpEntry(entry) || (typeof entry.command === "string" && entry.command.includes("receipts-hook"));
  return files.flatMap((file) =>
    hooksIn(file).flatMap((hook) => (records(hook.entry) ? [{ ...hook, file: file.path }] : [])),
  );
}

const filesOf = (hooks: Placed[]): string => [...new Set(hooks.map(({ file }) => file))].join(" and ");

/** Claude Code runs hooks once only if their command and arguments are the same. */
function doubled(hooks: Placed[]): Problem[] {
  const identity = ({ entry }: Placed): string => JSON.stringify([entry.command, entry.url, argumentsOf(entry)]);
  const twice = hooks.filter((one) =>
    hooks.some((other) => other.event === one.event && identity(other) !== identity(one)),
  );
  const events = [...new Set(twice.map(({ event }) => event))].join(", ");
  const fix = "Keep one: delete the other, or take it out with `receipts setup claude-code --remove [--project DIR]`.";
  return twice.length > 0 ? [warning(`${events} would be recorded twice, by hooks in ${filesOf(twice)}.`, fix)] : [];
}

function missing(hooks: Placed[], project: string | null): Problem[] {
  const isWhole = ({ matcher, entry }: Placed): boolean => (!matcher || matcher === "*") && !entry.async && !entry.if;
  const events = EVENTS.filter((event) => !hooks.some((hook) => hook.event === event && isWhole(hook)));
  if (events.length === 0) return [];
  const where = project === null ? "your settings" : `the settings for ${project}`;
  const what = hooks.length === 0 ? "Claude Code" : `every ${events.join(", ")} event`;
  const fix = project === null ? RUN_SETUP : `Run \`receipts setup claude-code --project ${project}\`.`;
  return [failure(`No hook in ${where} records ${what}.`, fix)];
}

function elsewhere(hooks: Placed[], home: string): Problem[] {
  const others = new Set(hooks.flatMap(({ entry }) => homeOf(entry) ?? []).filter((other) => other !== home));
  const fix = (other: string): string => `${RUN_SETUP} Or, to examine that home, set RECEIPTS_HOME=${other}.`;
  return [...others].map((other) => failure(`Hooks record in ${other}, not in ${home}.`, fix(other)));
}

/** Hooks that `config.toml` has been edited away from. */
function outOfLine(hooks: Placed[], config: Config): Problem[] {
  const { port } = config.http;
  const failsOpen = hooks.filter(({ event, entry }) => event === "PreToolUse" && entry.onFailure !== "block");
  const http = hooks.filter(({ entry }) => isHttpEntry(entry));
  const astray = http.filter(({ entry }) => port === undefined || entry.url !== hookUrl(port));
  return [
    isEnforcing(config) &&
      failsOpen.length > 0 &&
      failure(`The policy is enforced, but the hook in ${filesOf(failsOpen)} lets calls run when it fails.`, RUN_SETUP),
    astray.length > 0 && failure(`The HTTP hooks in ${filesOf(astray)} don't name the daemon's port.`, RUN_SETUP),
    http.length > 0 &&
      !process.env[TOKEN_VARIABLE] &&
      warning(
        `${TOKEN_VARIABLE} is not set here, and HTTP hooks record nothing without it.`,
        `${RUN_SETUP} It prints the line to add to your shell.`,
      ),
  ].filter((problem) => problem !== false);
}

/** Examines each place that setup covers, and the current folder, whose settings can override the user's. */
export function checkSettings({ paths, config }: Patient): Finding[] {
  const covered = activeSetups(paths)
    .map(({ project }) => project)
    .filter((project) => project === null || existsSync(project));
  const here = process.cwd();
  const problems: Problem[] = [];
  const all: Placed[] = [];
  for (const project of new Set([...covered, here])) {
    const layers = readLayers(project);
    const hooks = recordingHooks(layers);
    all.push(...hooks);
    problems.push(...obstaclesToHooks(layers), ...doubled(hooks), ...elsewhere(hooks, paths.home));
    if (config) problems.push(...outOfLine(hooks, config));
    if (covered.includes(project)) problems.push(...missing(hooks, project));
    else if (covered.length === 0) problems.push(...missing(hooks, null));
  }
  const distinct = new Map(problems.map((problem) => [problem.message, problem]));
  return orOk([...distinct.values()], `The hooks are in ${filesOf(all)}.`);
}
