import { notesOnFiles } from "../policy/judge.ts";
import type { Memory, Note } from "../policy/memory.ts";
import type { Settings } from "../prepare/settings.ts";
import { type Examination, noteOfResult } from "./examine.ts";
import { surroundingsOf } from "./surroundings.ts";

/** What an event adds to its session's memory. `hasHappened` says that its call is known to have succeeded. */
export function noteOf(examination: Examination, hasHappened: boolean, memory: Memory, settings: Settings): Note {
  const { inspection, read, note } = examination;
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
