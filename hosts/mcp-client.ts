// What `setup mcp` must know of a client.
import { isDeepStrictEqual } from "node:util";
import type { SettingsFile } from "../common/settings/settings-file.ts";
import { isObject } from "../receipt/json.ts";
import { mergedList } from "./obstacles.ts";

/** A server's own command line, and the same with the proxy before it. */
export interface Wrapping {
  own: string[];
  wrapped: string[];
}

/** Says why the client's rules forbid the proxy before a server, if they do. */
export type McpRules = (wrapping: Wrapping) => string | undefined;

export interface McpClient {
  /** Its name in `setup mcp`. */
  id: string;
  userFiles: () => string[];
  /** Relative to a project's folder. */
  projectFiles: string[];
  /** Where those files have servers by name. `*` stands for each project of which the file has servers. */
  lists: string[][];
  /** The rules for servers that are started in these projects. */
  rules?: (projects: string[]) => McpRules;
}

const expand = (word: unknown): string =>
  String(word).replaceAll(/\$\{(\w+)(?::-([^}]*))?\}/g, (found, name, other) => process.env[name] ?? other ?? found);

function commandsIn(
  files: SettingsFile[],
  list: string,
): { paths?: string; count: number; has(words: string[]): boolean } {
  const { items = [], paths } = mergedList(files, list) ?? {};
  const commands = items.flatMap((item) =>
    isObject(item) && Array.isArray(item.serverCommand) ? [item.serverCommand] : [],
  );
  const has = (words: string[]): boolean =>
    commands.some((command) => isDeepStrictEqual(command.map(expand), words.map(expand)));
  return { paths, count: commands.length, has };
}

/**
 * The allow list and the deny list that several clients have. Both match a server's whole command line, and once the
 * allow list has one, a server's name no longer admits it.
 */
export function commandListRules(files: SettingsFile[]): McpRules {
  const [denied, allowed] = [commandsIn(files, "deniedMcpServers"), commandsIn(files, "allowedMcpServers")];
  return ({ own, wrapped }) => {
    if (denied.has(own)) return `deniedMcpServers in ${denied.paths} blocks its command, which the proxy would hide`;
    if (denied.has(wrapped)) return `deniedMcpServers in ${denied.paths} blocks it behind the proxy`;
    if (allowed.count === 0 || allowed.has(wrapped)) return undefined;
    return `allowedMcpServers in ${allowed.paths} admits servers by their commands, and the proxy's is not among them`;
  };
}
