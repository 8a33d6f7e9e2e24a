// Paths are compared as text: no link is followed.
import { posix } from "node:path";
import { LIMITS } from "./limits.ts";
import { matchesWildcard } from "./text.ts";

/** A path that depends on an unknown variable or folder starts with `$`. */
export function resolvePath(cwd: string, path: string): string {
  const whole = path.startsWith("/") || path.startsWith("$") ? path : `${cwd}/${path}`;
  if (!/\/\.{0,2}(?:\/|$)/.test(whole)) return whole;
  const plain = posix.normalize(whole).replace(/(?<=.)\/$/, "");
  return /^[/$]/.test(plain) ? plain : `$PWD/${plain}`;
}

export function expandHome(path: string, home: string): string {
  return path === "~" || path.startsWith("~/") ? home + path.slice(1) : path;
}

export function isWithin(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/" || folder === "/");
}

/** Without the folders through which macOS reaches the same place. */
export function usualSpelling(path: string): string {
  return path.replace(/^(?:\/System\/Volumes\/Data(?=\/))?(?:\/private(?=\/(?:etc|tmp|var)(?:\/|$)))?/i, "");
}

/** A path as a tool or the configuration gives it, in the form that the policy compares. */
export const absolutePath = (cwd: string, path: string, home: string): string =>
  usualSpelling(resolvePath(cwd, expandHome(path, home)));

export const hasWildcard = (path: string): boolean => /[*?[]/.test(path);

/** Whether one part of a path, which may have the shell's wildcards, matches a name. */
export function matchesName(pattern: string, name: string): boolean {
  const isHidden = name.startsWith(".") && !pattern.startsWith(".");
  return pattern === name || (!isHidden && matchesWildcard(pattern.replace(/\[[^\]/]{0,64}\]|\?/g, "*"), name));
}

/** Whether `pattern`, which may have the shell's wildcards, names `folder` or something in it. */
export function reachesInto(pattern: string, folder: string): boolean {
  if (!hasWildcard(pattern)) return isWithin(pattern, folder);
  const parts = pattern.split("/");
  return folder.split("/").every((name, at) => at < parts.length && matchesName(parts[at] ?? "", name));
}

/** `path` and the folders that hold it, innermost first. Of a very deep path, only the outermost folders. */
export function withFolders(path: string): string[] {
  const folders: string[] = [];
  for (let at = path.indexOf("/", 1); at > 0 && folders.length < LIMITS.folderDepth; at = path.indexOf("/", at + 1))
    folders.push(path.slice(0, at));
  return [path, ...folders.reverse()];
}

export const HOME_FOLDER = /^(?:\/home\/[^/]+|\/Users\/[^/]+|\/root)(?=\/|$)/;
