// All that the daemon reads of a path that an emitter names. Any failure means "unknown".
import { closeSync, constants, fstatSync, lstatSync, openSync, readSync } from "node:fs";
import { dirname, join } from "node:path";

const HEAD_BYTES = 512;
export const LONGEST_PATH = 4096;

/** The nearest folder, from `folder` up, that has a `.git`. */
export function rootOf(folder: string): string | undefined {
  if (!folder.startsWith("/") || folder.length > LONGEST_PATH) return undefined;
  try {
    for (let at = folder; at !== "/"; at = dirname(at)) {
      if (lstatSync(join(at, ".git"), { throwIfNoEntry: false })) return at;
    }
  } catch {}
  return undefined;
}

/** A linked worktree's HEAD lies wherever its `.git` file points, so its branch is unknown. */
export function branchOf(folder: string): string | undefined {
  const root = rootOf(folder);
  if (root === undefined) return undefined;
  let file: number | undefined;
  try {
    const path = join(root, ".git", "HEAD");
    // Checked before opening, since opening a device can do things, and again after, since the file may be swapped.
    if (!lstatSync(path).isFile()) return undefined;
    file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    if (!fstatSync(file).isFile()) return undefined;
    const head = Buffer.alloc(HEAD_BYTES);
    return /^ref: refs\/heads\/(\S+)\r?\n?$/.exec(head.toString("utf8", 0, readSync(file, head)))?.[1];
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
