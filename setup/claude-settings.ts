import { existsSync, lstatSync, realpathSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../common/errors.ts";
import { claudeFolder } from "../hosts/claude-code/folder.ts";
import { isObject, type JsonObject } from "../receipt/json.ts";
import { type Entries, isOurs } from "./hook-entries.ts";
import type { SettingsFile } from "./settings-file.ts";

/** One hook of a settings file, and where it stands in there. */
export interface Registered {
  event: string;
  entry: JsonObject;
  matcher: unknown;
  place: [hooks: "hooks", event: string, group: number, hooks: "hooks", index: number];
}

/** The real path of `--project`, or null for all projects. */
export function projectOf(folder: string | undefined): string | null {
  if (folder === undefined) return null;
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(folder);
  throw new InputError(`${folder} is not a folder. Give --project the folder in which you start Claude Code.`);
}

/** The file that setup writes. A project's is the local one, since the hooks hold a path of this machine. */
export function settingsPathOf(project: string | null): string {
  return project === null ? join(claudeFolder(), "settings.json") : join(project, ".claude", "settings.local.json");
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Every hook in the file, whoever wrote it. */
export function hooksIn(file: SettingsFile): Registered[] {
  const hooks = file.get(["hooks"]);
  const found: Registered[] = [];
  for (const [event, groups] of Object.entries(isObject(hooks) ? hooks : {})) {
    for (const [at, group] of listOf(groups).entries()) {
      if (!isObject(group)) continue;
      for (const [index, entry] of listOf(group.hooks).entries()) {
        if (isObject(entry))
          found.push({ event, entry, matcher: group.matcher, place: ["hooks", event, at, "hooks", index] });
      }
    }
  }
  return found;
}

export function ourHooksIn(file: SettingsFile): Registered[] {
  return hooksIn(file).filter(({ entry }) => isOurs(entry));
}

function isEmptyAt(file: SettingsFile, place: (string | number)[]): boolean {
  const value = file.get(place);
  return typeof value === "object" && value !== null && Object.keys(value).length === 0;
}

/** What is there and empty before setup is the user's, and is to outlast `--remove`. The file itself is "". */
export function emptyPlacesIn(file: SettingsFile, events: string[]): string[] {
  const places = [[], ["hooks"], ...events.map((event) => ["hooks", event])];
  return existsSync(file.path) ? places.filter((place) => isEmptyAt(file, place)).map((place) => place.join(".")) : [];
}

function takeOut(file: SettingsFile, hooks: Registered[]): void {
  for (const { place } of hooks.toReversed()) {
    file.remove(place);
    if (isEmptyAt(file, place.slice(0, -1))) file.remove(place.slice(0, -2));
  }
}

/** Makes `entries` our only hooks in the file. An event whose hooks are right already is not touched. */
export function mergeHooks(file: SettingsFile, entries: Entries): void {
  const ours = ourHooksIn(file);
  for (const event of new Set([...entries.keys(), ...ours.map((hook) => hook.event)])) {
    const wanted = entries.get(event) ?? [];
    const present = ours.filter((hook) => hook.event === event);
    const unconditional = present.map(({ entry, matcher }) => (matcher ? undefined : entry));
    if (isDeepStrictEqual(unconditional, wanted)) continue;
    takeOut(file, present);
    if (wanted.length > 0) file.append(["hooks", event], { hooks: wanted });
  }
}

/** Takes our hooks out, with what was made only to hold them, and saves the file. */
export async function removeHooks(file: SettingsFile, keptEmpty: string[]): Promise<void> {
  const ours = ourHooksIn(file);
  if (ours.length === 0) return;
  takeOut(file, ours);
  const isSpare = (place: string[]): boolean => isEmptyAt(file, place) && !keptEmpty.includes(place.join("."));
  for (const place of [...ours.map(({ event }) => ["hooks", event]), ["hooks"]]) {
    if (isSpare(place)) file.remove(place);
  }
  await file.save();
  if (isSpare([]) && !lstatSync(file.path).isSymbolicLink()) rmSync(file.path);
}
