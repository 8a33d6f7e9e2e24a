// The files in which clients keep their MCP servers.
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { InputError } from "../../common/errors.ts";
import { loadAgents } from "../../hosts/load-agent.ts";
import type { McpClient } from "../../hosts/mcp-client.ts";
import { outputOf } from "../system-tools.ts";

export interface Place {
  path: string;
  /** Those that read it. None, for a file that the user named and that we don't know. */
  clients: McpClient[];
  /** The folder of which it is a project file. */
  project?: string;
  /** Other people use this file too, so it must hold no path of this machine. */
  isShared: boolean;
}

/** Of a client that is not in the table. */
const OTHER_PROJECT_FILE = "/.vscode/mcp.json";

export async function loadClients(): Promise<McpClient[]> {
  return (await loadAgents()).flatMap(({ mcpClients }) => mcpClients);
}

function isSharedByGit(real: string): boolean | undefined {
  const git = (...words: string[]): boolean => outputOf("git", "-C", dirname(real), ...words) !== undefined;
  return git("rev-parse", "--show-toplevel") ? !git("check-ignore", "--quiet", "--", basename(real)) : undefined;
}

/** `path` is absolute, and the file is there. */
export function placeOf(path: string, all: McpClient[]): Place {
  const real = realpathSync(path);
  const owners = all.filter(({ userFiles }) =>
    userFiles().some((file) => existsSync(file) && realpathSync(file) === real),
  );
  if (owners.length > 0) return { path, clients: owners, isShared: false };

  const nameIn = ({ projectFiles }: McpClient): string | undefined =>
    projectFiles.find((name) => path.endsWith(`/${name}`));
  const clients = all.filter((client) => nameIn(client) !== undefined);
  const name = clients[0] && nameIn(clients[0]);
  const project = name === undefined ? undefined : resolve(path.slice(0, -name.length));
  return {
    path,
    clients,
    project,
    isShared: isSharedByGit(real) ?? (name !== undefined || path.endsWith(OTHER_PROJECT_FILE)),
  };
}

/** The user's files, or a project's, whether or not they exist. */
export function filesOf(clients: McpClient[], project: string | undefined): string[] {
  const files = clients.flatMap(({ userFiles, projectFiles }) =>
    project === undefined ? userFiles() : projectFiles.map((name) => resolve(project, name)),
  );
  return [...new Set(files)];
}

/** The files that exist, of one client or of all. `target` may also name a file. */
export function placesOf(all: McpClient[], target: string | undefined, project: string | undefined): Place[] {
  const clients = all.filter(({ id }) => target === undefined || id === target);
  if (target !== undefined && clients.length === 0) {
    if (project !== undefined) throw new InputError("Give a file or --project, not both.");
    if (statSync(target, { throwIfNoEntry: false })?.isFile()) return [placeOf(resolve(target), all)];
    throw new InputError(`${target} is neither a file nor one of ${all.map(({ id }) => id).join(", ")}.`);
  }
  const files = filesOf(clients, project);
  if (files.length === 0) throw new InputError(`${target} has no servers of a project. Leave out --project.`);
  const found = files.filter((path) => existsSync(path));
  if (found.length > 0) return found.map((path) => placeOf(path, all));
  throw new InputError(`There is no ${files.join(" or ")}. Name the file that lists your servers.`);
}
