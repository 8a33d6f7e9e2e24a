// Whether the hooks that a setup wrote are still there, and would run.
import { accessSync, constants } from "node:fs";
import { stat } from "node:fs/promises";
import { codeOf } from "../../emitter-sdk/errors.ts";
import { isSystemHome, type Paths } from "../../emitter-sdk/paths.ts";
import type { Agent } from "../../hosts/agent.ts";
import { withVariables } from "../../hosts/environment.ts";
import { guardedHomeOf } from "../../hosts/guarded-hook.ts";
import { type Hook, homeOf, isOurHttpHook } from "../../hosts/hook-file.ts";
import type { Setup } from "./setups.ts";

/** `unchecked`: the daemon has an OS user of its own, which may not read that file. */
export type HookState = "on" | "off" | "unchecked";

/** The daemon reads these files on its main thread, and no agent's settings come near this. */
const MAX_FILE_BYTES = 4 * 1024 * 1024;
const UNFIT = "unfit";

export const isFit = (stamp: string): boolean => stamp !== UNFIT;

/** Off the main thread, since the file may be on a disk that hangs. */
export function stampOfSettings(path: string): Promise<string> {
  return stat(path).then(
    (stats) => (stats.isFile() && stats.size <= MAX_FILE_BYTES ? `${stats.ino} ${stats.ctimeMs}` : UNFIT),
    (error) => codeOf(error) ?? "unreadable",
  );
}

function askAgent<Answer>(agent: Agent, { variables }: Setup, ask: () => Answer[]): Answer[] {
  try {
    return withVariables(agent, variables ?? { HOME: process.env.HOME }, ask);
  } catch {
    // A folder that the daemon may not enter.
    return [];
  }
}

/** Every file that has a say in it. */
export function filesOf(paths: Paths, agent: Agent, setup: Setup): string[] {
  const decisive = askAgent(agent, setup, () => agent.decisiveFiles(setup.project));
  return [...new Set([setup.settings, ...decisive.map(({ path }) => path), paths.hook])];
}

function hasEveryHook({ home, hook: program }: Paths, agent: Agent, { settings }: Setup): boolean {
  const recordsHere = (hook: Hook): boolean =>
    isOurHttpHook(hook) || [homeOf(hook), guardedHomeOf(hook, "job"), guardedHomeOf(hook, "managed")].includes(home);
  accessSync(program, constants.X_OK);
  const hooks = agent.openHooks(settings).hooks();
  return agent.events.every(({ name }) =>
    hooks.some((hook) => hook.event === name && !hook.isPartial && recordsHere(hook)),
  );
}

/** `undefined` for a project that is gone, where no agent can work unrecorded. */
export async function checkHooks(paths: Paths, agent: Agent, setup: Setup): Promise<HookState | undefined> {
  if (setup.project !== null && (await stampOfSettings(setup.project)) === "ENOENT") return undefined;
  const stamps = await Promise.all(filesOf(paths, agent, setup).map(stampOfSettings));
  if (!stamps.every(isFit)) return "off";
  try {
    if (!hasEveryHook(paths, agent, setup)) return "off";
  } catch (error) {
    return codeOf(error) === "EACCES" && isSystemHome(paths) ? "unchecked" : "off";
  }
  const obstacles = askAgent(agent, setup, () => agent.obstacles(setup.project));
  return obstacles.some(({ level }) => level === "failure") ? "off" : "on";
}
