// The folders that are made for a settings file, and go with it.
import { existsSync, readdirSync, rmdirSync } from "node:fs";
import { dirname } from "node:path";

/** Innermost first. */
export function missingFolders(folder: string): string[] {
  return existsSync(folder) ? [] : [folder, ...missingFolders(dirname(folder))];
}

export function removeIfEmpty(folders: string[]): void {
  for (const folder of folders) if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
}
