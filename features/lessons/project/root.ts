// Which project a folder belongs to. This file loads nothing heavy: most sessions get no further than here.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { InputError } from "../../../common/errors.ts";

export const PROJECT_FILE = ".receipts.toml";

/** From `folder` up to the top of its repository. */
function foldersUpFrom(folder: string): string[] {
  const isTop = existsSync(join(folder, ".git")) || dirname(folder) === folder;
  return isTop ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** The same folder in the main worktree, if this one is in a linked worktree. */
function inMainWorktree(folder: string): string | undefined {
  const top = foldersUpFrom(folder).at(-1) ?? folder;
  const pointer = join(top, ".git");
  if (!statSync(pointer, { throwIfNoEntry: false })?.isFile()) return undefined;
  const [, main] = /^gitdir: (.+)\/\.git\/worktrees\/[^/\n]+$/m.exec(readFileSync(pointer, "utf8")) ?? [];
  return main && resolve(top, main, relative(top, folder));
}

/** A file that is not committed is in no linked worktree, so there the main worktree's counts. */
export function projectFileOf(folder: string): string | undefined {
  return [folder, inMainWorktree(folder) ?? folder].map((one) => join(one, PROJECT_FILE)).find(existsSync);
}

/** The nearest folder from `folder` up that has the file. */
export function findRoot(folder: string): string | undefined {
  const root = foldersUpFrom(folder).find(projectFileOf);
  return root && realpathSync(root);
}

export function currentRoot(): string {
  const root = findRoot(process.cwd());
  if (root !== undefined) return root;
  throw new InputError(
    `There is no ${PROJECT_FILE} here. Go to your project, or run \`receipts setup --lessons\` in it.`,
  );
}
