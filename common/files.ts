import { readFileSync, statSync } from "node:fs";
import { codeOf } from "../emitter-sdk/errors.ts";
import { unreadable } from "./errors.ts";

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

/** For a file that the user named. */
export function readNamedFile(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw unreadable(path, error);
  }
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
