import { readdirSync } from "node:fs";
import { NOTE_SUFFIX } from "../../emitter-sdk/gap-journal.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";

/** Missed events that are noted in the journal, and that no daemon has signed yet. */
export function unsignedNotes(paths: Paths): number {
  try {
    return readdirSync(paths.gaps).filter((name) => name.endsWith(NOTE_SUFFIX)).length;
  } catch {
    return 0;
  }
}
