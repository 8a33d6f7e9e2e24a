import { chmodSync, mkdirSync } from "node:fs";
import { join, sep } from "node:path";
import * as z from "zod";
import { InputError } from "../../common/errors.ts";
import { readBytesIfPresent } from "../../common/files.ts";
import { updateFile } from "../../common/replace-file.ts";
import { isSystemHome, type Paths } from "../../emitter-sdk/paths.ts";
import { DEFAULT_AGENT } from "../../hosts/agents.ts";

const setupSchema = z.object({
  agent: z.string().default(DEFAULT_AGENT.id),
  /** The settings file that holds the hooks. */
  settings: z.string(),
  /** The project's real path, or null for all of the user's projects. */
  project: z.string().nullable(),
  /** The file is an administrator's. */
  managed: z.boolean().optional(),
  since: z.iso.datetime(),
  /** When `setup --remove` took the hooks out. */
  until: z.iso.datetime().optional(),
  /** The empty parts that the file had before, which `--remove` leaves. */
  keptEmpty: z.array(z.string()).optional(),
  /** The folders that setup made for the file, innermost first. */
  madeFolders: z.array(z.string()).optional(),
  /** Those that told the agent where its settings are. The daemon does not have the user's environment. */
  variables: z.record(z.string(), z.string().optional()).optional(),
});

/** A span of time in which an agent's hooks were set up, so that a call which none reported is a gap. */
export type Setup = z.infer<typeof setupSchema>;

/** Who made a setup, and keeps the record of it: the user, or in system mode root. */
type Keeper = "user" | "managed";

const fileOf = (paths: Paths, keeper: Keeper): string =>
  keeper === "user" ? join(paths.state, "setups.json") : join(paths.bin, "setups.json");

export const setupFiles = (paths: Paths): string[] => [fileOf(paths, "user"), fileOf(paths, "managed")];

export function setupsIn(path: string): Setup[] {
  const text = readBytesIfPresent(path)?.toString() ?? "[]";
  try {
    return z.array(setupSchema).parse(JSON.parse(text));
  } catch (cause) {
    throw new InputError(`${path} is damaged. Delete it, and run \`receipts setup\` again.`, { cause });
  }
}

/** Of every agent, those that have ended too. By default, of both keepers. */
export function allSetups(paths: Paths, keeper?: Keeper): Setup[] {
  return (keeper ? [fileOf(paths, keeper)] : setupFiles(paths)).flatMap(setupsIn);
}

/** One agent's: the hooks of another say nothing of what its own should have reported. */
export function readSetups(paths: Paths, agent: string = DEFAULT_AGENT.id): Setup[] {
  return allSetups(paths).filter((setup) => setup.agent === agent);
}

/** Of every agent. */
export function activeSetups(paths: Paths, keeper?: Keeper): Setup[] {
  return allSetups(paths, keeper).filter(({ until }) => until === undefined);
}

async function writeSetups(paths: Paths, keeper: Keeper, setups: Setup[]): Promise<void> {
  if (keeper === "user") mkdirSync(paths.state, { recursive: true, mode: 0o700 });
  await updateFile(fileOf(paths, keeper), `${JSON.stringify(setups, null, 2)}\n`);
  // The daemon reads it too, and has another OS user.
  if (isSystemHome(paths)) chmodSync(fileOf(paths, keeper), 0o644);
  if (keeper === "managed") return;
  const files = activeSetups(paths, keeper).map(({ settings }) => settings);
  const advice = `If tool-receipts has been uninstalled, take its hooks out of ${files.join(" and ")}.\n`;
  await updateFile(paths.uninstallAdvice, files.length === 0 ? "" : advice);
}

const activeIn = (setups: Setup[], settings: string): Setup | undefined =>
  setups.find((setup) => setup.settings === settings && setup.until === undefined);

/** A setup that is active already keeps its start. */
export async function beginCoverage(paths: Paths, setup: Omit<Setup, "since" | "until">): Promise<void> {
  const keeper = setup.managed ? "managed" : "user";
  const setups = allSetups(paths, keeper);
  const active = activeIn(setups, setup.settings);
  if (active) active.variables = setup.variables;
  else setups.push({ ...setup, since: new Date().toISOString() });
  await writeSetups(paths, keeper, setups);
}

export async function endCoverage(paths: Paths, settings: string, keeper: Keeper = "user"): Promise<void> {
  const setups = allSetups(paths, keeper);
  const active = activeIn(setups, settings);
  if (!active) return;
  active.until = new Date().toISOString();
  await writeSetups(paths, keeper, setups);
}

/** Whether hooks should have reported a call made at `time` by a session that started in `folder`. */
export function covers(setups: Setup[], folder: string, time: Date): boolean {
  return setups.some(
    ({ project, since, until }) =>
      (project === null || (folder + sep).startsWith(project + sep)) &&
      new Date(since) <= time &&
      (until === undefined || time < new Date(until)),
  );
}
