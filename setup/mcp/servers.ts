// Puts the proxy before one server of a client's configuration, or takes it away.
import { existsSync } from "node:fs";
import type { JSONPath } from "jsonc-parser";
import { isObject, type JsonObject } from "../../receipt/json.ts";
import type { SettingsFile } from "../settings-file.ts";

export interface Server {
  name: string;
  /** The project, for a server that Claude Code has for one project alone. */
  project?: string;
  path: JSONPath;
}

export type Outcome = "wrapped" | "already wrapped" | "unwrapped" | "not wrapped" | { obstacle: string };

/** However the `receipts` command is run: by name, by path, by `npx` or by `node`. */
const RECEIPTS = /(^|\/)(tool-)?receipts(@[^/]*)?$|\/dist\/cli\/main\.js$/;
const LAUNCHER = /^\/.*\/bin\/receipts$/;

function keysAt(file: SettingsFile, path: JSONPath): string[] {
  const value = file.get(path);
  return isObject(value) ? Object.keys(value) : [];
}

/** VS Code has `servers` where the others have `mcpServers`. */
export function serversIn(file: SettingsFile): Server[] {
  const under = (path: JSONPath, project?: string): Server[] =>
    keysAt(file, path).map((name) => ({ name, project, path: [...path, name] }));
  return [
    ...under(["mcpServers"]),
    ...under(["servers"]),
    ...keysAt(file, ["projects"]).flatMap((project) => under(["projects", project, "mcpServers"], project)),
  ];
}

function commandLineOf({ command, args = [] }: JsonObject): [string, ...string[]] | undefined {
  if (typeof command !== "string" || command.trim() === "" || !Array.isArray(args)) return undefined;
  return args.every((word) => typeof word === "string") ? [command, ...args] : undefined;
}

/** Where the server's own command starts in a command line: 0 if no proxy is before it. */
function startOfServer(words: string[]): number {
  const at = words.findIndex((word, index) => RECEIPTS.test(word) && words[index + 1] === "mcp");
  const divider = at < 0 ? -1 : words.indexOf("--", at);
  return divider + 1 < words.length ? divider + 1 : 0;
}

function obstacleTo(entry: JsonObject, words: string[] | undefined, proxy: string): string | undefined {
  if (entry.url !== undefined || (entry.type ?? "stdio") !== "stdio") return "it is not a stdio server";
  const [program] = words ?? [];
  if (program === undefined) return "it needs a `command`, and `args` that are strings";
  if (words?.some((word) => /receipts\S* mcp .*-- /.test(word))) return "its shell command runs the proxy already";
  if (/^\S+\s/.test(program) && !existsSync(program) && !/^\$\{|^\/.*\/\S+$/.test(program)) {
    return "its `command` holds arguments. Move them to `args`";
  }
  const odd = Object.keys(isObject(entry.env) ? entry.env : {}).find((name) => !/^[A-Za-z_]\w*$/.test(name));
  return odd !== undefined && LAUNCHER.test(proxy) ? `the launcher's shell may drop its variable ${odd}` : undefined;
}

function read(file: SettingsFile, { path }: Server): [JsonObject, ReturnType<typeof commandLineOf>] {
  const entry = file.get(path);
  return isObject(entry) ? [entry, commandLineOf(entry)] : [{}, undefined];
}

/** `proxy` is the command that runs `receipts`. */
export function wrap(file: SettingsFile, server: Server, proxy: string): Outcome {
  const { name, path } = server;
  const [entry, words] = read(file, server);
  if (words && startOfServer(words) > 0) {
    // Another home's launcher, or one in a file that has since come to be shared.
    if (words[0] === proxy || !LAUNCHER.test(words[0])) return "already wrapped";
    file.set([...path, "command"], proxy);
    return "wrapped";
  }
  const obstacle = obstacleTo(entry, words, proxy);
  if (obstacle !== undefined || !words) return { obstacle: obstacle ?? "" };
  const naming = name.trim() === "" ? [] : name.startsWith("-") ? [`--name=${name}`] : ["--name", name];
  file.spliceFirst([...path, "args"], 0, ["mcp", ...naming, "--", words[0]]);
  file.set([...path, "command"], proxy);
  return "wrapped";
}

export function unwrap(file: SettingsFile, server: Server): Outcome {
  const [, words = []] = read(file, server);
  const start = startOfServer(words);
  if (start === 0) return "not wrapped";
  const args = [...server.path, "args"];
  file.spliceFirst(args, start, []);
  file.set([...server.path, "command"], words[start]);
  // Arguments that `wrap` had to add take several lines, and a user's `[]` one.
  if (/^\[\s*\n\s*\]$/.test(file.textAt(args) ?? "")) file.remove(args);
  unwrap(file, server);
  return "unwrapped";
}
