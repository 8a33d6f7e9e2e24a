// All that the daemon reads of a path that an emitter names. Any failure means "unknown".
import { constants } from "node:fs";
import { lstat, open } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { SerialQueue } from "../../common/serial-queue.ts";
import { within } from "../../common/within.ts";
import { LIMITS } from "../policy/limits.ts";
import type { Questions, Repository } from "../policy/surroundings.ts";

const SHORT_FILE_BYTES = 4096;

/** Checked before opening, since opening a device can do things, and again after, since the file may be swapped. */
async function readShortFile(path: string): Promise<string> {
  if (!(await lstat(path)).isFile()) return "";
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    if (!(await file.stat()).isFile()) return "";
    const { buffer, bytesRead } = await file.read(Buffer.alloc(SHORT_FILE_BYTES));
    return buffer.toString("utf8", 0, bytesRead);
  } finally {
    await file.close();
  }
}

async function branchAt(root: string): Promise<string | undefined> {
  // In a linked worktree or a submodule, `.git` is a file that names the real folder.
  const linked = /^gitdir: (.+?)\r?$/m.exec(await readShortFile(join(root, ".git")))?.[1];
  const head = await readShortFile(resolve(root, linked ?? ".git", "HEAD"));
  return /^ref: refs\/heads\/(\S+)\r?\n?$/.exec(head)?.[1];
}

function exists(path: string): Promise<boolean | undefined> {
  return lstat(path).then(Boolean, (error) =>
    error.code === "ENOENT" || error.code === "ENOTDIR" ? false : undefined,
  );
}

/** `known` has the folders that were looked at for the same call, since its paths mostly share theirs. */
async function repositoryAround(folder: string, known: Map<string, Repository>): Promise<Repository> {
  if (!folder.startsWith("/") || folder === "/") return {};
  const found =
    known.get(folder) ??
    ((await exists(join(folder, ".git")))
      ? { root: folder, branch: await branchAt(folder).catch(() => undefined) }
      : await repositoryAround(dirname(folder), known));
  known.set(folder, found);
  return found;
}

export function noteQuestion({ paths, unsaved }: Questions, path: string, withUnsaved = false): void {
  if (paths.length >= LIMITS.folders || path.length > LIMITS.pathLength) return;
  if (!paths.includes(path)) paths.push(path);
  if (withUnsaved && !unsaved.includes(path)) unsaved.push(path);
}

export class Repositories {
  /** A file can keep its reader waiting, as for a privacy prompt on macOS. That may cost one thread, and not SQLite's too. */
  readonly #oneAtATime = new SerialQueue();

  /** What is not known in time stays unknown. */
  async lookAt(folders: string[]): Promise<Record<string, Repository>> {
    const found: Record<string, Repository> = {};
    if (folders.length === 0) return found;
    const looking = this.#oneAtATime.run(async () => {
      const known = new Map<string, Repository>();
      for (const path of folders.filter((folder) => folder.startsWith("/")))
        found[path] = { ...(await repositoryAround(path, known)), exists: await exists(path) };
    });
    await within(LIMITS.lookMs, looking);
    return { ...found };
  }
}
