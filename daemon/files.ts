import { closeSync, fsyncSync, openSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "../emitter-sdk/errors.ts";

export function readBytesIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

export function readIfPresent(path: string): string | undefined {
  const bytes = readBytesIfPresent(path);
  return bytes && new TextDecoder().decode(bytes);
}

/** Changes whenever the file does, and costs far less than reading it. */
export function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "absent";
  } catch (error) {
    return codeOf(error) ?? "unreadable";
  }
}

export function renameDurably(from: string, to: string): void {
  renameSync(from, to);
  const folder = openSync(dirname(to), "r");
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}

/** The file has its mode from the moment it exists, and appears whole or not at all. */
export function writeDurably(path: string, data: string | Uint8Array, mode = 0o600): void {
  const draft = `${path}.tmp`;
  rmSync(draft, { force: true });
  writeFileSync(draft, data, { mode, flag: "wx", flush: true });
  renameDurably(draft, path);
}
