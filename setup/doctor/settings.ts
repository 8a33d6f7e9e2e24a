import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../emitter-sdk/errors.ts";
import { type JsonObject } from "../../receipt/json.ts";
import { hooksIn, type Registered, settingsPathOf } from "../claude-settings.ts";
import { SettingsFile } from "../settings-file.ts";
import { failure, type Problem } from "./finding.ts";

const MANAGED_FOLDER = process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

/** The type that Claude Code demands of each field of a hook. One wrong value makes it drop the file's hooks. */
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

/** The settings that Claude Code reads in a project, or in none, weakest first. */
export interface Layers {
  files: SettingsFile[];
  managed: SettingsFile[];
  unreadable: Problem[];
}

function managedPaths(): string[] {
  const parts = join(MANAGED_FOLDER, "managed-settings.d");
  const names = existsSync(parts) ? readdirSync(parts).filter((name) => name.endsWith(".json")) : [];
  return [join(MANAGED_FOLDER, "managed-settings.json"), ...names.sort().map((name) => join(parts, name))];
}

export function readLayers(project: string | null): Layers {
  const unreadable: Problem[] = [];
  const read = (path: string): SettingsFile[] => {
    try {
      return [new SettingsFile(path)];
    } catch (error) {
      unreadable.push(failure(messageOf(error), "Claude Code runs no hook from that file until it can read it."));
      return [];
    }
  };
  const ofProject = project === null ? [] : [join(project, ".claude", "settings.json"), settingsPathOf(project)];
  const own = [...new Set([settingsPathOf(null), ...ofProject])].flatMap(read);
  const managed = managedPaths().flatMap(read);
  return { files: [...own, ...managed], managed, unreadable };
}

function mistypedField(entry: JsonObject): [name: string, type: string] | undefined {
  const typeOf = (value: unknown): string => (Array.isArray(value) ? "array" : typeof value);
  return [...FIELD_TYPES].find(([name, type]) => name in entry && typeOf(entry[name]) !== type);
}

function mistyped(file: SettingsFile, { event, entry }: Registered): Problem[] {
  const [name, type] = mistypedField(entry) ?? [];
  const message = `A ${event} hook in ${file.path} has a mistyped "${name}", so no hook of that file runs.`;
  return name === undefined ? [] : [failure(message, `Make it a JSON ${type}.`)];
}

function switchedOff(files: SettingsFile[], key: string): Problem[] {
  const decisive = files.findLast((file) => file.get([key]) !== undefined);
  return decisive?.get([key]) === true
    ? [failure(`${decisive.path} sets "${key}", so your hooks don't run.`, "Remove that setting.")]
    : [];
}

/** Settings that keep Claude Code from running hooks that are in place. */
export function obstaclesToHooks({ files, managed, unreadable }: Layers): Problem[] {
  return [
    ...unreadable,
    ...switchedOff(files, "disableAllHooks"),
    ...switchedOff(managed, "allowManagedHooksOnly"),
    ...files.flatMap((file) => hooksIn(file).flatMap((hook) => mistyped(file, hook))),
  ];
}
