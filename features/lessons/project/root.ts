// Which project a folder belongs to. This file loads nothing heavy: most sessions get no further than here.
import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../../../common/errors.ts";

export const PROJECT_FILE = ".receipts.toml";

/** The nearest folder from `folder` up that has the file. The search ends at the top of a repository. */
export function findRoot(folder: string): string | undefined {
  if (existsSync(join(folder, PROJECT_FILE))) return realpathSync(folder);
  return existsSync(join(folder, ".git")) || dirname(folder) === folder ? undefined : findRoot(dirname(folder));
}

export function currentRoot(): string {
  const root = findRoot(process.cwd());
  if (root !== undefined) return root;
  throw new InputError(
    `There is no ${PROJECT_FILE} here. Go to your project, or run \`receipts setup claude-code --lessons\` in it.`,
  );
}
