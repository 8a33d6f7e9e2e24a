import { mkdirSync } from "node:fs";
import { join, sep } from "node:path";
import { z } from "zod";
import { InputError } from "../../common/errors.ts";
import { readBytesIfPresent } from "../../common/files.ts";
import { updateFile } from "../../common/replace-file.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";

const setupSchema = z.object({
  /** The settings file that holds the hooks. */
  settings: z.string(),
  /** The project's real path, or null for all of the user's projects. */
  project: z.string().nullable(),
  since: z.iso.datetime(),
  /** When `setup --remove` took the hooks out. */
  until: z.iso.datetime().optional(),
  /** The empty parts that the file had before, which `--remove` leaves. */
  keptEmpty: z.array(z.string()).optional(),
});

/** A span of time in which hooks were set up, so that a call which none reported is a gap. */
export type Setup = z.infer<typeof setupSchema>;

const fileOf = (paths: Paths): string => join(paths.state, "setups.json");

export function readSetups(paths: Paths): Setup[] {
  const text = readBytesIfPresent(fileOf(paths))?.toString() ?? "[]";
  try {
    return z.array(setupSchema).parse(JSON.parse(text));
  } catch (cause) {
    const advice = "Delete it, and run `receipts setup claude-code` again.";
    throw new InputError(`${fileOf(paths)} is damaged. ${advice}`, { cause });
  }
}

export function activeSetups(paths: Paths): Setup[] {
  return readSetups(paths).filter(({ until }) => until === undefined);
}

async function writeSetups(paths: Paths, setups: Setup[]): Promise<void> {
  mkdirSync(paths.state, { recursive: true, mode: 0o700 });
  await updateFile(fileOf(paths), `${JSON.stringify(setups, null, 2)}\n`);
}

export async function beginCoverage(
  paths: Paths,
  setup: Pick<Setup, "settings" | "project" | "keptEmpty">,
): Promise<void> {
  if (activeSetups(paths).some(({ settings }) => settings === setup.settings)) return;
  await writeSetups(paths, [...readSetups(paths), { ...setup, since: new Date().toISOString() }]);
}

export async function endCoverage(paths: Paths, settings: string): Promise<void> {
  const setups = readSetups(paths);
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
