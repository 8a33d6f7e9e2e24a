// One server in a client's configuration.
import type { SettingPath, SettingsFile } from "../../common/settings/settings-file.ts";
import { isObject, type JsonObject } from "../../receipt/json.ts";

export interface Server {
  file: SettingsFile;
  path: SettingPath;
  name: string;
  /** Set for a server that the user's file has for one project alone. */
  project?: string;
}

export function keysAt(file: SettingsFile, path: SettingPath): string[] {
  const value = file.get(path);
  return isObject(value) ? Object.keys(value) : [];
}

export function serversIn(file: SettingsFile, list: string[], project?: string): Server[] {
  const star = list.indexOf("*");
  if (star < 0) return keysAt(file, list).map((name) => ({ file, path: [...list, name], name, project }));
  return keysAt(file, list.slice(0, star)).flatMap((key) => serversIn(file, list.with(star, key), key));
}

export function entryOf({ file, path }: Server): JsonObject {
  const entry = file.get(path);
  return isObject(entry) ? entry : {};
}

/** From `command` and `args`, or from a `command` that is a list. Empty unless it is a program and its arguments. */
export function commandLineOf(server: Server): string[] {
  const { command, args = [] } = entryOf(server);
  const words = Array.isArray(command) ? command : Array.isArray(args) ? [command, ...args] : [];
  return words.every((word) => typeof word === "string") && words[0]?.trim() ? words : [];
}

export function variablesOf(server: Server): JsonObject {
  const { env, environment } = entryOf(server);
  return [env, environment].find(isObject) ?? {};
}

/** Puts `words` in place of the first `count` of its command line. Neither may be none. */
export function replaceStart(server: Server, count: number, words: string[]): void {
  const { file } = server;
  const [command, args] = [
    [...server.path, "command"],
    [...server.path, "args"],
  ];
  if (Array.isArray(file.get(command))) return file.spliceFirst(command, count, words);
  file.spliceFirst(args, count - 1, words.slice(1));
  file.set(command, words[0] ?? "");
  // Arguments that had to be added take several lines, and a user's `[]` one.
  if (/^\[\s*\n\s*\]$/.test(file.textAt(args) ?? "")) file.remove(args);
}
