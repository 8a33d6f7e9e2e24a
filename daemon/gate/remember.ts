import type { Classification } from "../policy/classification.ts";
import { notesOnFiles } from "../policy/judge.ts";
import type { Memory, Note } from "../policy/memory.ts";
import type { Settings } from "../prepare/settings.ts";
import { noteOfResult } from "./classify.ts";
import { surroundingsOf } from "./surroundings.ts";

/** What an event adds to its session's memory. `hasHappened` says that its call is known to have succeeded. */
export function noteOf(classification: Classification, hasHappened: boolean, memory: Memory, settings: Settings): Note {
  const { inspection, read, note } = classification;
  const isDownload = read?.files.some((file) => memory.file(file)?.holds === "download");
  const { seen, partial, typed } =
    (read && isDownload ? noteOfResult(read.unredacted, surroundingsOf(settings)) : note) ?? {};
  return {
    seen,
    partial,
    typed,
    files: inspection && notesOnFiles(inspection, hasHappened, memory, settings.config.policy),
  };
}
