import { defaultHome } from "../emitter-sdk/paths.ts";

export const USAGE = "Usage: receipts-hook [--home DIR] [--start] [--reconcile] < EVENT";

export interface Options {
  home: string;
  /** Start the daemon if none answers. */
  start: boolean;
  /** Afterwards, look for missed calls in the background. */
  reconcile: boolean;
  /** False if an argument was not understood. */
  valid: boolean;
}

export function parseOptions(words: string[]): Options {
  const options: Options = { home: "", start: false, reconcile: false, valid: true };
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    if (word === "--start") options.start = true;
    else if (word === "--reconcile") options.reconcile = true;
    else if (word === "--home" && (words[index + 1] ?? "") !== "") options.home = words[++index] ?? "";
    else options.valid = false;
  }
  if (options.home === "") options.home = defaultHome();
  return options;
}
