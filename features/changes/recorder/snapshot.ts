// A working tree at one moment, as HEAD and the files that differ from it, and what differs between two such moments.
import { posix } from "node:path";
import type { FileVersion } from "../../../receipt/types.ts";
import { CHANGES } from "../limits.ts";
import { type DirtyFile, fullPath, objectId, readDirtyFiles, stampOfFile } from "./files.ts";
import { itemsOf, LookFailed } from "./git.ts";
import { type Head, hasMoved, type Jump, readHead } from "./head.ts";
import { statsOf } from "./locate.ts";
import type { PrivateGit } from "./private-git.ts";
import { statusOf, versionOf } from "./status.ts";

export interface Snapshot {
  head: Head;
  dirty: Map<string, DirtyFile>;
  /** When the latest look at the whole working tree began. */
  time: number;
}

export type Side = FileVersion & Pick<DirtyFile, "noDiff" | "text">;

export interface Difference {
  path: string;
  before?: Side;
  after?: Side;
  /** When the file last changed, at the latest. */
  time?: number;
  /** A checkout, a merge or the like has changed it, whatever else has. */
  isBrought?: boolean;
}

const isAtOrBelow = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

/** With `only`, the other files are taken to be as they were, unless HEAD has moved. `hidden` folders are never looked at. */
export async function takeSnapshot(
  git: PrivateGit,
  earlier: Snapshot | undefined,
  hidden: string[],
  only?: string[],
): Promise<Snapshot> {
  const time = Date.now();
  await git.followSettings();
  const isSameHead = earlier !== undefined && !hasMoved(git.gitFolder, earlier.head);
  const head = isSameHead ? earlier.head : await readHead(git.gitFolder);
  git.followIndex(head.commit);
  const paths = isSameHead ? only : undefined;
  const entries = (await statusOf(git, paths)).filter(
    ({ path }) => !hidden.some((folder) => isAtOrBelow(path, folder)),
  );
  const dirty = await readDirtyFiles(git, entries, earlier?.dirty ?? new Map());
  if (!earlier || !paths) return { head, dirty, time };
  const others = [...earlier.dirty].filter(([path]) => !paths.some((named) => isAtOrBelow(path, named)));
  return { head, dirty: new Map([...others, ...dirty]), time: earlier.time };
}

async function committedBetween(
  git: PrivateGit,
  from?: string,
  to?: string,
): Promise<Map<string, (FileVersion | undefined)[]>> {
  const versions = new Map<string, (FileVersion | undefined)[]>();
  if (from === to) return versions;
  const empty = objectId(git, "tree", Buffer.alloc(0));
  const items = itemsOf(
    await git.run(["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from ?? empty, to ?? empty]),
  );
  if (items.length > 2 * CHANGES.dirtyFiles) throw new LookFailed("too-many-files");
  for (let at = 0; at < items.length; at += 2) {
    const [oldMode, newMode, oldId, newId] = (items[at] ?? "").slice(1).split(" ");
    versions.set(items[at + 1] ?? "", [versionOf(oldMode, oldId), versionOf(newMode, newId)]);
  }
  return versions;
}

/** A file that is gone has changed its folder. Moving a folder changes none of its files, but only its own status. */
export function timeOfChange(root: string, path: string, isNew: boolean): number {
  const stats = statsOf(fullPath(root, path));
  if (!stats) return path === "." ? 0 : timeOfChange(root, posix.dirname(path), false);
  let time = stats.ctimeMs;
  for (let folder = posix.dirname(path); isNew && folder !== "."; folder = posix.dirname(folder)) {
    const above = statsOf(fullPath(root, folder));
    if (above && above.ctimeMs !== above.mtimeMs) time = Math.max(time, above.ctimeMs);
  }
  return time;
}

const sideOf = ({ now, text, noDiff }: DirtyFile): Side | undefined => now && { ...now, text, noDiff };

/** `jumps` are the moves of HEAD in between that were no plain commits. */
export async function differencesBetween(
  git: PrivateGit,
  earlier: Snapshot,
  later: Snapshot,
  jumps: Jump[],
): Promise<Difference[]> {
  const committed = await committedBetween(git, earlier.head.commit, later.head.commit);
  const brought = new Set<string>();
  for (const { from, to } of jumps) {
    const isWhole = from === earlier.head.commit && to === later.head.commit;
    for (const path of (isWhole ? committed : await committedBetween(git, from, to)).keys()) brought.add(path);
  }
  const differences: Difference[] = [];
  for (const path of new Set([...earlier.dirty.keys(), ...later.dirty.keys(), ...committed.keys()])) {
    const [was, is] = [earlier.dirty.get(path), later.dirty.get(path)];
    const [inOldHead, inNewHead] = committed.get(path) ?? Array(2).fill((was ?? is)?.inHead);
    const [before, after]: (Side | undefined)[] = [was ? sideOf(was) : inOldHead, is ? sideOf(is) : inNewHead];
    const isKnownSame = before?.mode === after?.mode && before?.id === after?.id && (!after || after.id !== undefined);
    if (isKnownSame) continue;
    const stats = statsOf(fullPath(git.root, path));
    // Untouched, it has only been staged under another id, by a filter or since it is large.
    if (before && after && was?.stamp === stampOfFile(stats) && (!was.isRacy || !before.id) && !stats?.isDirectory())
      continue;
    // It is still there, and git has been told to ignore it.
    const isIgnored = !after && stats !== undefined && !stats.isDirectory();
    if (isIgnored && !inOldHead) continue;
    const time = isIgnored || stats?.isDirectory() ? undefined : timeOfChange(git.root, path, !before);
    differences.push({
      path,
      before: isIgnored && before ? { ...before, noDiff: "unreadable" } : before,
      after,
      time,
      isBrought: brought.has(path),
    });
  }
  return differences.sort((one, other) => (one.path < other.path ? -1 : 1));
}
