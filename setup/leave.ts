import { existsSync } from "node:fs";
import { stopDaemon } from "../daemon/lifecycle/process.ts";
import { type Paths, pathsOf } from "../emitter-sdk/paths.ts";
import { activeSetups, endCoverage } from "../features/coverage/index.ts";
import { ourHooksIn, projectOf, type Registered, removeHooks, settingsPathOf } from "./claude-settings.ts";
import { homeOf, startsDaemon } from "./hook-entries.ts";
import { hasProxiedServers } from "./proxied.ts";
import { say } from "./say.ts";
import { removeService, serviceOf } from "./service.ts";
import { SettingsFile } from "./settings-file.ts";

export interface Scope {
  project?: string;
  /** Whether setup may start and stop daemons. */
  start: boolean;
}

/** The homes besides this one that `hooks` record in, as far as they are still there. */
export function otherHomes(hooks: Registered[], paths: Paths): Paths[] {
  const homes = new Set(hooks.flatMap(({ entry }) => homeOf(entry) ?? []));
  return [...homes].filter((home) => home !== paths.home && existsSync(home)).map(pathsOf);
}

/** Once `hooks` are out of `settings`: ends their coverage, and stops the daemon if setup ran it for them alone. */
export async function leave(home: Paths, settings: string, hooks: Registered[], { start }: Scope): Promise<void> {
  const isLast = activeSetups(home).every((setup) => setup.settings === settings);
  await endCoverage(home, settings);
  if (!start || !isLast || hasProxiedServers(home)) return;
  const startedByHook = hooks.some(({ entry }) => homeOf(entry) === home.home && startsDaemon(entry));
  if (removeService(serviceOf(home)) || (startedByHook && (await stopDaemon(home)))) {
    await say(`The daemon of ${home.home} has stopped. Its receipts and their key stay there.`);
  }
}

export async function removeFromClaudeCode(paths: Paths, scope: Scope): Promise<void> {
  const file = new SettingsFile(settingsPathOf(projectOf(scope.project)));
  const ours = ourHooksIn(file);
  const homes = [paths, ...otherHomes(ours, paths)];
  const setup = homes.flatMap(activeSetups).find(({ settings }) => settings === file.path);
  await removeHooks(file, setup?.keptEmpty ?? []);
  await say(ours.length > 0 ? `The hooks are out of ${file.path}.` : `${file.path} has no hooks of ours.`);
  for (const home of homes) await leave(home, file.path, ours, scope);
}
