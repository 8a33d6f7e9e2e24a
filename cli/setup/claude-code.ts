import { existsSync, realpathSync, statSync } from "node:fs";
import { InputError } from "../../daemon/errors.ts";
import { prepareHome } from "../../daemon/home.ts";
import { isSystemHome, type Paths, pathsOf } from "../../emitter-sdk/paths.ts";
import { daemonStatus, stopDaemon } from "../daemon-process.ts";
import { obstaclesToHooks, readLayers } from "../doctor/settings.ts";
import { jsonBlock, print } from "../terminal.ts";
import {
  emptyPlacesIn,
  mergeHooks,
  ourHooksIn,
  type Registered,
  removeHooks,
  settingsPathOf,
} from "./claude-settings.ts";
import { ConfigFile } from "./config-file.ts";
import { activeSetups, beginCoverage, endCoverage } from "./coverage.ts";
import { haveGitIgnore } from "./git-ignore.ts";
import { argumentsOf, EVENTS, entriesFor, homeOf } from "./hook-entries.ts";
import { probeHook } from "./probe.ts";
import { installPrograms, prepareRuntime } from "./programs.ts";
import { say } from "./say.ts";
import { removeService, type Service, serviceOf } from "./service.ts";
import { SettingsFile } from "./settings-file.ts";
import { ensureDaemon } from "./start.ts";

export interface SetupOptions {
  project?: string;
  start: boolean;
  print?: boolean;
}

function projectOf(folder: string | undefined): string | null {
  if (folder === undefined) return null;
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(folder);
  throw new InputError(`${folder} is not a folder. Give --project the folder in which you start Claude Code.`);
}

/** The homes besides this one that `hooks` record in, as far as they are still there. */
function otherHomes(hooks: Registered[], paths: Paths): Paths[] {
  const homes = new Set(hooks.flatMap(({ entry }) => homeOf(entry) ?? []));
  return [...homes].filter((home) => home !== paths.home && existsSync(home)).map(pathsOf);
}

async function installHome(paths: Paths): Promise<void> {
  prepareHome(paths);
  if (installPrograms(paths, prepareRuntime(paths))) return;
  const platform = `${process.platform}-${process.arch}`;
  await say(`This package has no native hook for ${platform}. The hook runs on Node, which starts more slowly.`);
}

async function startRecording(paths: Paths, service: Service | undefined): Promise<void> {
  await ensureDaemon(paths, service);
  await say(
    service
      ? `The daemon is running, as a ${service.kind}: ${service.file}`
      : "The daemon is running. There is no service manager here, so each session starts it if need be.",
  );
}

async function sendTestEvent(paths: Paths): Promise<void> {
  if (!(await daemonStatus(paths))) {
    return say("The daemon is not running, so nothing is recorded yet. Start it with `receipts daemon start`.");
  }
  const problem = probeHook(paths.hook, paths.home, "setup");
  if (problem !== undefined) throw new Error(`The hooks are set up, but a test event failed: ${problem}`);
  await say(`A test event went through the hook, and has its receipt in ${paths.home}.`);
}

/** Once `hooks` are out of `settings`: ends their coverage, and stops the daemon if setup ran it for them alone. */
async function leave(home: Paths, settings: string, hooks: Registered[], { start }: SetupOptions): Promise<void> {
  endCoverage(home, settings);
  if (!start || activeSetups(home).length > 0) return;
  const startedByHook = hooks.some(
    ({ entry }) => homeOf(entry) === home.home && argumentsOf(entry).includes("--start"),
  );
  if (removeService(serviceOf(home)) || (startedByHook && (await stopDaemon(home)))) {
    await say(`The daemon of ${home.home} has stopped. Its receipts and their key stay there.`);
  }
}

export async function setUpClaudeCode(paths: Paths, options: SetupOptions): Promise<void> {
  const project = projectOf(options.project);
  const isOwnHome = !isSystemHome(paths);
  const starts = options.start && isOwnHome;
  const service = starts ? [serviceOf(paths)].find(({ isAvailable }) => isAvailable()) : undefined;
  const config = new ConfigFile(paths.config);
  const entries = entriesFor(paths, { start: starts && !service, enforce: config.get("policy", "mode") === "enforce" });
  if (options.print) {
    return print(jsonBlock({ hooks: Object.fromEntries([...entries].map(([event, hooks]) => [event, [{ hooks }]])) }));
  }

  // Whatever is wrong with the user's files shows before anything is written.
  const file = new SettingsFile(settingsPathOf(project));
  const keptEmpty = emptyPlacesIn(file, EVENTS);
  const formerHooks = ourHooksIn(file);
  mergeHooks(file, entries);

  // The daemon is up before the hooks are, so that a session that is open meets no gap.
  if (isOwnHome) await installHome(paths);
  if (starts) await startRecording(paths, service);
  await say(file.save() ? `The hooks are now in ${file.path}.` : `The hooks were already in ${file.path}.`);
  beginCoverage(paths, { settings: file.path, project, keptEmpty });
  for (const former of otherHomes(formerHooks, paths)) {
    await say(`They replace those that recorded in ${former.home}.`);
    if (existsSync(former.config))
      await say(`${former.config} no longer applies: copy what you need to ${paths.config}.`);
    await leave(former, file.path, formerHooks, options);
  }
  if (project !== null && !haveGitIgnore(project, file.path)) {
    await say(`Git tracks that file, which now holds a path of this machine. Untrack it with \`git rm --cached\`.`);
  }
  await sendTestEvent(paths);
  await say(
    ...obstaclesToHooks(readLayers(project)).map(({ message, fix }) => `Warning: ${message} ${fix}`),
    "Next: work as usual, then run `receipts list`. `receipts import` adds your past work.",
  );
}

export async function removeFromClaudeCode(paths: Paths, options: SetupOptions): Promise<void> {
  const file = new SettingsFile(settingsPathOf(projectOf(options.project)));
  const ours = ourHooksIn(file);
  const homes = [paths, ...otherHomes(ours, paths)];
  const setup = homes.flatMap(activeSetups).find(({ settings }) => settings === file.path);
  removeHooks(file, setup?.keptEmpty ?? []);
  await say(ours.length > 0 ? `The hooks are out of ${file.path}.` : `${file.path} has no hooks of ours.`);

  for (const home of homes) await leave(home, file.path, ours, options);
}
