// A project's hooks hold a path of this machine, so git is to ignore their file for as long as they are in it.
import { existsSync, rmSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { readBytesIfPresent } from "../../common/files.ts";
import { updateFile } from "../../common/replace-file.ts";
import { outputOf } from "../system-tools.ts";

const COMMENT = "# Added by `receipts setup`";

/** In a repository the rule goes where it makes no change that `git status` shows. */
function ruleFor(project: string, settings: string): { path: string; lines: string; isInRepository: boolean } {
  const git = (...words: string[]): string | undefined => outputOf("git", "-C", project, "rev-parse", ...words);
  const exclude = git("--git-path", "info/exclude");
  if (exclude === undefined) {
    const path = join(dirname(settings), ".gitignore");
    return { path, lines: `${COMMENT}\n${basename(settings)}\n`, isInRepository: false };
  }
  const pattern = `/${git("--show-prefix")}${relative(project, settings)}`.replaceAll(/[*?[\\]/g, "\\$&");
  return { path: resolve(project, exclude), lines: `${COMMENT}\n${pattern}\n`, isInRepository: true };
}

/** Returns false if git will still offer to commit the file, as it does one that it tracks. */
export async function haveGitIgnore(project: string, settings: string): Promise<boolean> {
  const isIgnored = (): boolean => outputOf("git", "-C", project, "check-ignore", "--quiet", settings) !== undefined;
  if (isIgnored()) return true;
  const { path, lines, isInRepository } = ruleFor(project, settings);
  const text = readBytesIfPresent(path)?.toString() ?? "";
  if (!text.includes(lines)) await updateFile(path, text + (/(^|\n)$/.test(text) ? "" : "\n") + lines, 0o644);
  return !isInRepository || isIgnored();
}

export async function undoGitIgnore(project: string, settings: string): Promise<void> {
  const { path, lines } = ruleFor(project, settings);
  if (!existsSync(path)) return;
  const text = readBytesIfPresent(path)?.toString() ?? "";
  if (text === lines) rmSync(path);
  else await updateFile(path, text.replace(lines, ""));
}
