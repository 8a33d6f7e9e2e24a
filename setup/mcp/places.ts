// Where clients keep their MCP servers.
import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../common/errors.ts";
import { ask } from "../system-tools.ts";

export interface Place {
  path: string;
  /** Other people use this file too, so it must hold no path of this machine. */
  isShared: boolean;
}

interface Client {
  user: () => string;
  /** In a project's folder. */
  project?: string;
}

function applicationSettings(): string {
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  return process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

const CLIENTS = new Map<string, Client>([
  [
    "claude-code",
    { user: () => resolve(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json"), project: ".mcp.json" },
  ],
  ["claude-desktop", { user: () => resolve(applicationSettings(), "Claude", "claude_desktop_config.json") }],
  ["cursor", { user: () => resolve(homedir(), ".cursor", "mcp.json"), project: ".cursor/mcp.json" }],
]);

export const CLIENT_NAMES: string = [...CLIENTS.keys()].join(", ");
const PROJECT_FILES = /\/(\.mcp\.json|\.(cursor|vscode)\/mcp\.json)$/;

function isShared(path: string): boolean {
  const real = realpathSync(path);
  if ([...CLIENTS.values()].some(({ user }) => existsSync(user()) && realpathSync(user()) === real)) return false;
  const git = (...words: string[]): boolean => ask("git", "-C", dirname(real), ...words) !== undefined;
  if (git("rev-parse", "--show-toplevel")) return !git("check-ignore", "--quiet", "--", basename(real));
  return PROJECT_FILES.test(path);
}

function namedFile(target: string): Place {
  if (!statSync(target, { throwIfNoEntry: false })?.isFile()) {
    throw new InputError(`${target} is neither a file nor one of ${CLIENT_NAMES}.`);
  }
  return { path: resolve(target), isShared: isShared(resolve(target)) };
}

/** The files that exist, of one client or of all. `target` may also name a file. */
export function placesOf(target: string | undefined, project: string | undefined): Place[] {
  const named = CLIENTS.get(target ?? "");
  if (target !== undefined && !named) {
    if (project !== undefined) throw new InputError("Give a file or --project, not both.");
    return [namedFile(target)];
  }
  const clients = named ? [named] : [...CLIENTS.values()];
  const paths = clients.flatMap((client) =>
    project === undefined ? client.user() : client.project ? resolve(project, client.project) : [],
  );
  if (paths.length === 0) throw new InputError(`${target} has no servers of a project. Leave out --project.`);
  const found = paths.filter((path) => existsSync(path));
  if (found.length === 0)
    throw new InputError(`There is no ${paths.join(" or ")}. Name the file that lists your servers.`);
  return found.map((path) => ({ path, isShared: isShared(path) }));
}

/** The files of the project in this folder, which a setup for the user leaves alone. */
export function projectFilesHere(places: Place[]): string[] {
  const paths = [...CLIENTS.values()].flatMap(({ project }) => (project ? resolve(project) : []));
  return paths.filter((path) => existsSync(path) && !places.some((place) => place.path === path));
}
