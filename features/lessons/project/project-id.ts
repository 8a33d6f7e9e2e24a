// The random id by which receipts know a project. It belongs to the repository, so that a moved folder, a worktree and
// a new clone all have the same lessons.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent } from "../../../common/files.ts";
import { createFile } from "../../../common/replace-file.ts";
import type { Paths } from "../../../emitter-sdk/paths.ts";
import { stateFolderOf } from "./state.ts";

/** Empty where git has no answer, or is not installed. These commands run no program that a repository names. */
function git(root: string, ...args: string[]): string {
  const { status, stdout } = spawnSync("git", args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : "";
}

/** The same for `git@host:team/shop.git` and `https://me@host/team/shop`. */
function plainAddress(url: string): string {
  return url
    .replace(/^(?:[\w+]+:\/\/)?(?:[^@/]*@)?([^:/]+)(?::\d+(?=\/))?[:/]/, "$1/")
    .replace(/(?:\.git)?\/*$/, "")
    .toLowerCase();
}

/** What the project is known by, best first. The first commit comes last, since a long history makes it slow to find. */
function* namesOf(root: string): Generator<string> {
  const folder = git(root, "rev-parse", "--show-prefix");
  const origin = git(root, "config", "--local", "remote.origin.url");
  if (origin) yield `origin ${plainAddress(origin)} ${folder}`;
  const first = git(root, "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--");
  if (first) yield `commit ${first} ${folder}`;
}

/** Makes one where there is none. A folder has an id of its own only until its repository has a name. */
export async function projectIdOf(paths: Paths, root: string): Promise<string> {
  const fileOf = (name: string): string => join(stateFolderOf(paths, name), "id");
  const idOf = (name: string): string | undefined => readIfPresent(fileOf(name))?.trim();
  let id = idOf(root);
  let best: string | undefined;
  for (const name of namesOf(root)) {
    best ??= name;
    if ((id ??= idOf(name)) !== undefined) break;
  }
  best ??= root;
  if (idOf(best) === undefined) await createFile(fileOf(best), `${id ?? randomUUID()}\n`);
  if (best !== root && idOf(root) === idOf(best)) rmSync(fileOf(root), { force: true });
  return idOf(root) ?? idOf(best) ?? projectIdOf(paths, root);
}
