import { closeSync, fchmodSync, fsyncSync, mkdirSync, openSync, renameSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";

/** What is known of a missed event. Never its content. A name that is not known is empty. */
export interface GapNote {
  /** The UUID that the event's frame had, or would have had. */
  id: string;
  /** When the event began, in ISO 8601. If it has a receipt after all, that is no older. */
  time: string;
  channel: string;
  session: string;
  event: string;
  tool: string;
  calls: string[];
  /** One word, such as `unreachable`, `timeout` or `too-large`. */
  cause: string;
}

export const NOTE_SUFFIX = ".json";
const STICKY = 0o1000;

/**
 * Each note is a file of its own and appears whole, by a rename, so that no writer can race with
 * the daemon when that removes the notes it has signed. Throws if the note can't be written.
 */
export function writeGapNote(journal: string, note: GapNote): void {
  mkdirSync(journal, { recursive: true, mode: 0o700 });
  const draft = join(journal, `${note.id}.tmp`);
  const file = openSync(draft, "wx", 0o600);
  try {
    // In system mode the journal is the daemon's, which must read the note, and nobody else may enter it.
    if ((statSync(journal).mode & STICKY) !== 0) fchmodSync(file, 0o644);
    writeSync(file, `${JSON.stringify(note)}\n`);
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
  renameSync(draft, join(journal, note.id + NOTE_SUFFIX));
}
