import { mkdirSync } from "node:fs";
import { join, sep } from "node:path";
import { z } from "zod";
import { InputError } from "../../common/errors.ts";
import { readBytesIfPresent } from "../../common/files.ts";
import { updateFile } from "../../common/replace-file.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { DEFAULT_AGENT } from "../../hosts/agents.ts";

const setupSchema = z.object({
  agent: z.string().default(DEFAULT_AGENT.id),
  /** The settings file that holds the hooks. */
  settings: z.string(),
  /** The project's real path, or null for all of the user's projects. */
  project: z.string().nullable(),
  since: z.iso.datetime(),
  /** When `setup --remove` took the hooks out. */
  until: z.iso.datetime().optional(),
  /** The empty parts that the file had before, which `--remove` leaves. */
  keptEmpty: z.array(z.string()).optional(),
  /** The folders that setup made for the file, innermost first. */
  madeFolders: z.array(z.string()).optional(),
});

/** A span of time in which an agent's hooks were set up, so that a call which none reported is a gap. */
export type Setup = z.infer<typeof setupSchema>;

const fileOf = (paths: Paths): string => join(paths.state, "setups.json");

/** Of every agent, those that have ended too. */
export function allSetups(paths: Paths): Setup[] {
  const text = readBytesIfPresent(fileOf(paths))?.toString() ?? "[]";
  try {
    return z.array(setupSchema).parse(JSON.parse(text));
  } catch (cause) {
    throw new InputError(`${fileOf(paths)} is damaged. Delete it, and run \`receipts setup\` again.`, { cause });
  }
}

/** One agent's: the hooks of another say nothing of what its own should have reported. */
export function readSetups(paths: Paths, agent: string = DEFAULT_AGENT.id): Setup[] {
  return allSetups(paths).filter((setup) => setup.agent === agent);
}

/** Of every agent. */
export function activeSetups(paths: Paths): Setup[] {
  return allSetups(paths).filter(({ until }) => until === undefined);
}

async function writeSetups(paths: Paths, setups: Setup[]): Promise<void> {
  mkdirSync(paths.state, { recursive: true, mode: 0o700 });
  await updateFile(fileOf(paths), `${JSON.stringify(setups, null, 2)}\n`);
  const files = activeSetups(paths).map(({ settings }) => settings);
  const advice = `If tool-receipts has been uninstalled, take its hooks out of ${files.join(" and ")}.\n`;
  await updateFile(paths.uninstallAdvice, files.length === 0 ? "" : advice);
}

/** A setup that is active already keeps its start. */
export async function beginCoverage(paths: Paths, setup: Omit<Setup, "since" | "until">): Promise<void> {
  const isActive = activeSetups(paths).some(({ settings }) => settings === setup.settings);
  await writeSetups(paths, [...allSetups(paths), ...(isActive ? [] : [{ ...setup, since: new Date().toISOString() }])]);
}

export async function endCoverage(paths: Paths, settings: string): Promise<void> {
  const setups = allSetups(paths);
  const active = setups.find((setup) => setup.settings === settings && setup.until === undefined);
  if (!active) return;
  active.until = new Date().toISOString();
  await writeSetups(paths, setups);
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
