// Puts the proxy before one server, or takes it away.
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { isOnPath } from "../../common/path-search.ts";
import { homeOfProgram } from "../../emitter-sdk/paths.ts";
import type { McpRules } from "../../hosts/mcp-client.ts";
import { commandLineOf, entryOf, replaceStart, type Server, variablesOf } from "./server.ts";

/** The proxy in a file that a team shares. */
export const SHARED_COMMAND = "receipts";

/** However the `receipts` command is run: by name, by path, by `npx` or by `node`. */
const RECEIPTS = /(^|\/)(tool-)?receipts(@[^/]*)?$|\/dist\/cli\/main\.js$/;
/** The launcher ignores these. `receipts` by its name would not start, or would record in another home. */
const DECISIVE_VARIABLES = ["HOME", "XDG_DATA_HOME", "NODE_OPTIONS"];

export interface Proxy {
  /** The launcher, or `SHARED_COMMAND`. */
  command: string;
  /** Whether it starts the daemon. Absent: as it does already. */
  starts?: boolean;
}

export interface WrapResult {
  state: "wrapped" | "already wrapped" | "unwrapped" | "not wrapped";
  /** Why it can't be wrapped. */
  obstacle?: string;
}

const isLauncher = (program = ""): boolean => homeOfProgram(program) !== "";

/** A command line as the proxy's words, which may be none, and the server's own. */
export function splitAtServer(words: string[]): { before: string[]; own: string[] } {
  const at = words.findIndex((word, index) => RECEIPTS.test(word) && words[index + 1] === "mcp");
  const divider = at < 0 ? -1 : words.indexOf("--", at);
  const start = divider + 1 < words.length ? divider + 1 : 0;
  return { before: words.slice(0, start), own: words.slice(start) };
}

function obstacleInEntry(server: Server, words: string[]): string | undefined {
  const { url, httpUrl, type = "stdio" } = entryOf(server);
  if ((url ?? httpUrl) !== undefined || (type !== "stdio" && type !== "local")) return "it is not a stdio server";
  const [program] = words;
  if (program === undefined) return "it needs a `command`, and `args` that are strings";
  if (words.some((word) => /receipts\S* mcp .*-- /.test(word))) return "its shell command runs the proxy already";
  const holdsArguments = /^\S+\s/.test(program) && !existsSync(program) && !/^\$\{|^\/.*\/\S+$/.test(program);
  return holdsArguments ? "its `command` holds arguments. Move them to `args`" : undefined;
}

/** The client gives the server's variables to the proxy. */
function obstacleInVariables(server: Server, program: string | undefined): string | undefined {
  const variables = variablesOf(server);
  if (isLauncher(program)) {
    const odd = Object.keys(variables).find((name) => !/^[A-Za-z_]\w*$/.test(name));
    return odd && `the launcher's shell may drop its variable ${odd}`;
  }
  const { PATH } = variables;
  const hides = (path: string): boolean =>
    !/[$:]\{?(env:)?PATH\b/.test(path) && !(isOnPath(SHARED_COMMAND, path) && isOnPath("node", path));
  const name = typeof PATH === "string" && hides(PATH) ? "PATH" : DECISIVE_VARIABLES.find((one) => one in variables);
  return name && `it sets ${name}, on which \`receipts\` by its name depends. --no-shared writes a path that works`;
}

/** Keeps the options that the user has added to the proxy that is there. */
function proxyWords({ name }: Server, before: string[], proxy: Proxy): string[] {
  const naming = name.trim() === "" ? [] : name.startsWith("-") ? [`--name=${name}`] : ["--name", name];
  const options = before.length > 0 ? before.slice(2, -1) : naming;
  // Another home's launcher gives way, and so does one in a file that has since come to be shared.
  const command = before[0] === SHARED_COMMAND ? SHARED_COMMAND : proxy.command;
  const starts = options.includes("--start") ? command === SHARED_COMMAND || proxy.starts !== false : proxy.starts;
  const others = options.filter((word) => word !== "--start");
  return [command, "mcp", ...others, ...(starts ? ["--start"] : []), "--"];
}

/** A server that setup wrapped earlier, and that can't be wrapped now, is unwrapped. */
export function wrap(server: Server, proxy: Proxy, rules: McpRules): WrapResult {
  const { before, own } = splitAtServer(commandLineOf(server));
  const isWrapped = before.length > 0;
  if (isWrapped && before[0] !== SHARED_COMMAND && !isLauncher(before[0])) return { state: "already wrapped" };
  const obstacleTo = (words: string[]): string | undefined =>
    obstacleInEntry(server, own) ??
    obstacleInVariables(server, words[0]) ??
    rules({ own, wrapped: [...words, ...own] });

  const wanted = proxyWords(server, before, proxy);
  const obstacle = obstacleTo(wanted);
  if (obstacle === undefined && !isDeepStrictEqual(wanted, before)) {
    replaceStart(server, before.length + 1, [...wanted, ...own.slice(0, 1)]);
    return { state: "wrapped" };
  }
  // An allow list may admit the proxy only with the very words that it has.
  if (isWrapped && before[0] === wanted[0] && obstacleTo(before) === undefined) return { state: "already wrapped" };
  return { ...unwrap(server), obstacle };
}

export function unwrap(server: Server): WrapResult {
  const { before, own } = splitAtServer(commandLineOf(server));
  if (before.length === 0) return { state: "not wrapped" };
  replaceStart(server, before.length + 1, own.slice(0, 1));
  unwrap(server);
  return { state: "unwrapped" };
}
