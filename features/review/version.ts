import type { FileVersion } from "../../receipt/types.ts";

/** A file's mode and id as one text, so that two versions are the same if their texts are. */
export type Version = string;

export const ABSENT: Version = "absent";

/** A file that the recorder could not read has no id, and so is the same as no version in a commit. */
export function versionOf(file: FileVersion | undefined): Version {
  return !file || file.mode === "000000" ? ABSENT : `${file.mode} ${file.id ?? "unread"}`;
}

export const modeOf = (version: Version): string => version.slice(0, 6);
export const idOf = (version: Version): string => version.slice(7);

/** Not a link or a submodule. */
export const isPlainFile = (version: Version): boolean => version.startsWith("100");
