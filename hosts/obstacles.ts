// Parts of an agent's `obstacles`.
import { failure, type Problem } from "../common/findings.ts";
import { openSettings } from "../common/settings/open.ts";
import type { SettingsFile } from "../common/settings/settings-file.ts";
import type { JsonHook } from "./json-hook-file.ts";

/** The type that agents demand of each field of a hook. */
const FIELD_TYPES = new Map(
  Object.entries({
    type: "string",
    command: "string",
    url: "string",
    timeout: "number",
    async: "boolean",
    args: "array",
  }),
);

/** The settings that can be read. An agent passes over the others, or says itself what is wrong with them. */
export function readSettings(paths: string[]): SettingsFile[] {
  return [...new Set(paths)].flatMap((path) => {
    try {
      return [openSettings(path)];
    } catch {
      return [];
    }
  });
}

/** The lists that these files have at `member`, as one. Undefined if none has such a list. */
export function mergedList(files: SettingsFile[], member: string): { items: unknown[]; paths: string } | undefined {
  const path = member.split(".");
  const holders = files.filter((file) => Array.isArray(file.get(path)));
  if (holders.length === 0) return undefined;
  return { items: holders.flatMap((file) => file.get(path)), paths: holders.map((file) => file.path).join(" and ") };
}

/** A problem if the last of `files` that has `member` gives it the value that stops hooks. */
export function switchedOff(files: SettingsFile[], member: string, off: boolean): Problem[] {
  const path = member.split(".");
  const decisive = files.findLast((file) => file.get(path) !== undefined);
  if (decisive?.get(path) !== off) return [];
  return [failure(`${decisive.path} sets "${member}" to ${off}, so your hooks don't run.`, "Remove that setting.")];
}

/** For an agent that drops all of a file's hooks over one value of the wrong type. */
export function mistypedHooks(hooks: JsonHook[]): Problem[] {
  const typeOf = (value: unknown): string => (Array.isArray(value) ? "array" : typeof value);
  return hooks.flatMap(({ event, entry, file }) => {
    const [name, type] =
      [...FIELD_TYPES].find(([field, wanted]) => field in entry && typeOf(entry[field]) !== wanted) ?? [];
    const message = `A ${event} hook in ${file} has a mistyped "${name}", so no hook of that file runs.`;
    return name === undefined ? [] : [failure(message, `Make it a JSON ${type}.`)];
  });
}

/** The hooks in those of the files that can be read. Doctor reports the others. */
export function hooksIn<Found>(paths: string[], open: (path: string) => { hooks(): Found[] }): Found[] {
  return [...new Set(paths)].flatMap((path) => {
    try {
      return open(path).hooks();
    } catch {
      return [];
    }
  });
}
