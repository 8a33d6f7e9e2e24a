import { basename, dirname, join, resolve } from "node:path";
import { readBytesIfPresent } from "../common/files.ts";
import { updateFile } from "../common/replace-file.ts";
import { ask } from "./system-tools.ts";

async function addLine(path: string, line: string): Promise<void> {
  const text = readBytesIfPresent(path)?.toString() ?? "";
  if (text.split(/\r?\n/).includes(line)) return;
  await updateFile(path, `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}${line}\n`, 0o644);
}

/**
 * Has git ignore a project's local settings, where it can without a change that shows in `git status`.
 * Returns false if git will still offer to commit the file, as it does one that it tracks.
 */
export async function haveGitIgnore(project: string, settings: string): Promise<boolean> {
  const git = (...words: string[]): string | undefined => ask("git", "-C", project, ...words);
  const isIgnored = (): boolean => git("check-ignore", "--quiet", settings) !== undefined;
  if (isIgnored()) return true;

  const exclude = git("rev-parse", "--git-path", "info/exclude");
  if (exclude === undefined) {
    await addLine(join(dirname(settings), ".gitignore"), basename(settings));
    return true;
  }
  await addLine(resolve(project, exclude), `**/.claude/${basename(settings)}`);
  return isIgnored();
}
