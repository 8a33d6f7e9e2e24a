import { notesOnFiles } from "../../policy/judge.ts";
import type { Memory, Note } from "../../policy/memory.ts";
import type { Settings } from "../../prepare/settings.ts";
import { type Examination, noteOfResult } from "./examine.ts";
import { surroundingsOf } from "./surroundings.ts";

/** What an event adds to its session's memory. `hasHappened` says that its call is known to have succeeded. */
export function noteOf(examination: Examination, hasHappened: boolean, memory: Memory, settings: Settings): Note {
  const { inspection, unredactedResult, note } = examination;
  if (!inspection) return { ...note };
  const isDownload = unredactedResult && inspection.reads.some((file) => memory.file(file)?.holds === "download");
  return {
    ...(isDownload ? noteOfResult(unredactedResult, surroundingsOf(settings)) : note),
    files: notesOnFiles(inspection, hasHappened, memory, settings.config.policy),
  };
}
