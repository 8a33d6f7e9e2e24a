import type { FileVersion } from "../../../receipt/types.ts";
import { CHANGES } from "../limits.ts";
import { asText, itemsOf, LookFailed } from "./git.ts";
import { isOff, type PrivateGit } from "./private-git.ts";

/** A path that may differ from `HEAD`. A version is `undefined` where there is no such file. */
export interface StatusEntry {
  path: string;
  inHead?: FileVersion;
  inIndex?: FileVersion;
  /** The working tree differs from the index, and has this mode if git says. */
  unstaged?: { mode?: string };
}

export const SUBMODULE = "160000";
export const SYMLINK = "120000";

export const versionOf = (mode = "", id = ""): FileVersion | undefined =>
  /[1-7]/.test(mode) ? { mode, id } : undefined;

/** To look into a submodule, git would run in it, under that submodule's own config. */
export const STATUS = ["status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=dirty"];

export function entryOf(item: string): StatusEntry {
  const fields = item.split(" ");
  if (fields[0] === "1") {
    const [, states = "", , headMode, indexMode, mode, headId, indexId, ...path] = fields;
    const unstaged = states.endsWith(".") ? undefined : { mode };
    return {
      path: path.join(" "),
      inHead: versionOf(headMode, headId),
      inIndex: versionOf(indexMode, indexId),
      unstaged,
    };
  }
  if (fields[0] !== "u") return { path: item.slice(2), unstaged: {} };
  const [, , , , ourMode, , mode, , ourId, , ...path] = fields;
  return {
    path: path.join(" "),
    inHead: versionOf(ourMode, ourId),
    inIndex: versionOf(ourMode, ourId),
    unstaged: { mode },
  };
}

/** Of the whole working tree, or of `only`. A repository inside it that it does not track is left out. */
export async function statusOf(git: PrivateGit, only: string[] = []): Promise<StatusEntry[]> {
  // A repository of dotfiles has all of a home for its working tree.
  const untracked = only.length === 0 && isOff(git.settings.get("status.showuntrackedfiles")) ? "-uno" : "-uall";
  const items = itemsOf(await git.run([...STATUS, untracked, "--", ...only.map(asText)]));
  if (items.length > CHANGES.dirtyFiles) throw new LookFailed("too-many-files");
  const entries = new Map<string, StatusEntry>();
  // A file that was taken out of the index is listed twice: as deleted, and then as untracked.
  for (const entry of items.map(entryOf))
    if (!entry.path.endsWith("/")) entries.set(entry.path, { ...entries.get(entry.path), ...entry });
  return [...entries.values()];
}
