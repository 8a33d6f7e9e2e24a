import { existsSync } from "node:fs";
import { jsonBlock, print } from "../common/terminal.ts";
import type { Config } from "../daemon/config/schema.ts";
import { prepareHome } from "../daemon/lifecycle/home.ts";
import { daemonStatus } from "../daemon/lifecycle/process.ts";
import { messageOf } from "../emitter-sdk/errors.ts";
import { isSystemHome, type Paths } from "../emitter-sdk/paths.ts";
import { activeSetups, beginCoverage } from "../features/coverage/index.ts";
import { ensureToken, TOKEN_VARIABLE, tokenPath } from "../features/http/token.ts";
import { setUpLessons } from "../features/lessons/project/setup.ts";
import { emptyPlacesIn, mergeHooks, ourHooksIn, projectOf, settingsPathOf } from "./claude-settings.ts";
import { ConfigFile } from "./config-file.ts";
import { obstaclesToHooks, readLayers } from "./doctor/settings.ts";
import { haveGitIgnore } from "./git-ignore.ts";
import { EVENTS, entriesFor, homeOf, type Wiring } from "./hook-entries.ts";
import { shellWord } from "./launcher.ts";
import { leave, otherHomes, type Scope } from "./leave.ts";
import { probeHook, probeHttp } from "./probe.ts";
import { installPrograms, prepareRuntime } from "./programs.ts";
import { say } from "./say.ts";
import { type Service, serviceOf } from "./service.ts";
import { SettingsFile } from "./settings-file.ts";
import { ensureDaemon } from "./start.ts";
import { type Choices, configure, wiringOf } from "./wiring.ts";

export interface SetupOptions extends Scope, Choices {
  print?: boolean;
}

async function installHome(paths: Paths): Promise<void> {
  prepareHome(paths);
  if (await installPrograms(paths, prepareRuntime(paths))) return;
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

/** The mode and the port hold for the whole home, so the hooks of its other setups follow them. */
async function rewireAll(paths: Paths, config: Config): Promise<void> {
  for (const { settings } of activeSetups(paths)) {
    try {
      const file = new SettingsFile(settings);
      const hooks = ourHooksIn(file);
      if (!hooks.some(({ entry }) => homeOf(entry) === paths.home)) continue;
      mergeHooks(file, entriesFor(paths, wiringOf(hooks, config)));
      if (await file.save()) await say(`The hooks in ${settings} were brought into line.`);
    } catch (error) {
      await say(`Warning: ${messageOf(error)}`);
    }
  }
}

async function sendTestEvent(paths: Paths, { port }: Wiring): Promise<void> {
  if (!(await daemonStatus(paths))) {
    return say("The daemon is not running, so nothing is recorded yet. Start it with `receipts daemon start`.");
  }
  const problem = probeHook(paths, "setup") ?? (port === undefined ? undefined : await probeHttp(paths, port, "setup"));
  if (problem !== undefined) throw new Error(`The hooks are set up, but a test event failed. ${problem}`);
  await say(`A test event went through the hook, and has its receipt in ${paths.home}.`);
}

function httpAdvice(paths: Paths, port: number): string[] {
  return [
    "HTTP hooks need their token. Add this line to the shell that starts Claude Code:",
    `  export ${TOKEN_VARIABLE}="$(cat ${shellWord(tokenPath(paths))})"`,
    "Claude Code does not show the failures of an HTTP hook. `receipts reconcile` finds what it missed.",
    `While the daemon is down, another local user could take port ${port}, and read the events and the token.`,
  ];
}

function adviceFor(paths: Paths, project: string | null, { enforce, port }: Wiring): string[] {
  return [
    ...(enforce ? ["The policy is enforced: no call runs while the daemon is down. --no-enforce ends that."] : []),
    ...(port === undefined ? [] : httpAdvice(paths, port)),
    ...obstaclesToHooks(readLayers(project)).map(({ message, fix }) => `Warning: ${message} ${fix}`),
    "Next: work as usual, then run `receipts list`. `receipts import` adds your past work.",
  ];
}

export async function setUpClaudeCode(paths: Paths, options: SetupOptions): Promise<void> {
  const project = projectOf(options.project);
  const isOwnHome = !isSystemHome(paths);
  const starts = options.start && isOwnHome;
  const service = starts ? [serviceOf(paths)].find(({ isAvailable }) => isAvailable()) : undefined;

  // Whatever is wrong with the user's files shows before anything is written.
  const file = new SettingsFile(settingsPathOf(project));
  const config = new ConfigFile(paths.config, { readOnly: !isOwnHome });
  await configure(config, options);
  const formerHooks = ourHooksIn(file);
  const wiring = { ...wiringOf(formerHooks, config.values, options), start: starts && !service };
  const entries = entriesFor(paths, wiring);
  if (options.print) {
    return print(jsonBlock({ hooks: Object.fromEntries([...entries].map(([event, hooks]) => [event, [{ hooks }]])) }));
  }
  const keptEmpty = emptyPlacesIn(file, EVENTS);
  mergeHooks(file, entries);

  // The daemon is up before the hooks are, so that a session that is open meets no gap.
  if (isOwnHome) await installHome(paths);
  if (wiring.port !== undefined) ensureToken(paths);
  await config.save();
  if (starts) await startRecording(paths, service);
  await say((await file.save()) ? `The hooks are now in ${file.path}.` : `The hooks were already in ${file.path}.`);
  await rewireAll(paths, config.values);
  await beginCoverage(paths, { settings: file.path, project, keptEmpty });

  for (const former of otherHomes(formerHooks, paths)) {
    await say(`They replace those that recorded in ${former.home}.`);
    if (existsSync(former.config)) await say(`${former.config} no longer applies: see ${paths.config}.`);
    await leave(former, file.path, formerHooks, options);
  }
  if (project !== null && !(await haveGitIgnore(project, file.path))) {
    await say("Git tracks that file, which now holds a path of this machine. Untrack it with `git rm --cached`.");
  }
  if (options.lessons) await say(...setUpLessons(paths, project ?? process.cwd()));
  await sendTestEvent(paths, wiring);
  await say(...adviceFor(paths, project, wiring));
}
