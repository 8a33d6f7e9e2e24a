import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { posix, resolve } from "node:path";
import { expandHome } from "../../daemon/policy/places.ts";
import type { Filter } from "../../store/views/filter.ts";

/** A filter, and what only the text of a call's details can tell. */
export interface Search extends Filter {
  /** Each has to be in what views show of the call, in any letter case. */
  words?: string[];
  /** A file or a folder that the call touched. One that is not absolute can lie in any project. */
  path?: string;
  /** An absolute folder. */
  project?: string;
}

/** Words in double quotes stay together. A view puts `…` where it has cut a text. */
export function wordsIn(typed: string): string[] {
  const words = [...typed.matchAll(/(?<!\S)"([^"]+)"(?!\S)|\S+/g)].map(([word, quoted]) => quoted ?? word);
  return words.flatMap((word) => word.split("…")).filter(Boolean);
}

/** `~`, `.` and `..` are the user's own, here and now. */
export function pathIn(typed: string): string {
  const path = expandHome(typed, homedir());
  return /^(?:\/|\.\.?(?:\/|$))/.test(path) ? resolve(path) : posix.normalize(path).replace(/\/$/, "");
}

/** An agent may have been started in a folder by either of its names. */
export function namesOf(folder: string): string[] {
  return existsSync(folder) ? [folder, realpathSync(folder)] : [folder];
}
