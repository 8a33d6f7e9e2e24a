// Where repositories are, by their files alone.
import { lstatSync, readFileSync, realpathSync, type Stats } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { CHANGES } from "../limits.ts";

const LONGEST_SETTINGS_BYTES = 1024 * 1024;

/** `undefined` for whatever keeps a path from being looked at. */
export function statsOf(path: string | Buffer): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function readSmallFile(path: string): string {
  const stats = statsOf(path);
  return stats?.isFile() && stats.size < LONGEST_SETTINGS_BYTES ? readFileSync(path, "utf8") : "";
}

/** With links followed and letter case as on disk, as far as the path exists. */
export function realPathOf(given: string): string {
  const path = given.replace(/^~(?=\/|$)/, homedir);
  try {
    if (statsOf(path)) return realpathSync.native(path);
  } catch {
    // A link that leads nowhere stands for itself.
  }
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}

/** In a linked worktree or a submodule, `.git` is a file that names the real folder. */
export function gitFolderOf(root: string): string {
  const linked = /^gitdir: (.+?)\r?$/m.exec(readSmallFile(join(root, ".git")))?.[1];
  return resolve(root, linked ?? ".git");
}

/** The folder that a repository's worktrees share. */
export function commonFolderOf(gitFolder: string): string {
  return resolve(gitFolder, readSmallFile(join(gitFolder, "commondir")).replace(/\r?\n$/, ""));
}

export function isRoot(folder: string): boolean {
  return statsOf(join(folder, ".git")) !== undefined && statsOf(join(gitFolderOf(folder), "HEAD")) !== undefined;
}

/** The root of the innermost repository that holds a real path. */
export function rootOf(path: string): string | undefined {
  if (isRoot(path)) return path;
  return dirname(path) === path ? undefined : rootOf(dirname(path));
}

export function submodulesOf(root: string): string[] {
  const named = readSmallFile(join(root, ".gitmodules")).matchAll(
    /^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]+?)"?[ \t\r]*$/gm,
  );
  const folders = Array.from(named, ([, path = ""]) => realPathOf(resolve(root, path)));
  return folders.filter((folder) => folder.startsWith(`${root}/`) && isRoot(folder));
}

/** The repositories that hold these real paths, and then the submodules of those that hold `folders`. */
export function rootsOf(folders: string[], files: string[] = []): string[] {
  const around = new Set(folders.flatMap((folder) => rootOf(folder) ?? []));
  const roots = new Set([...around, ...files.flatMap((file) => rootOf(file) ?? [])]);
  for (const root of around) {
    if (roots.size >= CHANGES.repositories) break;
    for (const submodule of submodulesOf(root)) for (const set of [around, roots]) set.add(submodule);
  }
  return [...roots].slice(0, CHANGES.repositories);
}
