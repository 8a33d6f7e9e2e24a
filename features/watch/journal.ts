import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { NOTE_SUFFIX } from "../../emitter-sdk/gap-journal.ts";
import { readGapNote } from "../gaps/index.ts";
import { type Alert, alertOf, WATCHING } from "./alert.ts";

/** Notices the gaps that no daemon is signing. */
export class JournalWatch {
  readonly #folder: string;
  /** By file name: when each note was first seen. Infinite once it has had its alert. */
  #seen = new Map<string, number>();
  readonly #announced = new Set<string>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Whether a gap receipt's note has had its alert. If it has not, it gets none, though its file may linger. */
  wasAnnounced(actionId: string): boolean {
    const id = actionId.replace(/^act_/, "");
    this.#seen.set(id + NOTE_SUFFIX, Number.POSITIVE_INFINITY);
    return this.#announced.delete(id);
  }

  async *look(): AsyncGenerator<Alert> {
    const names = existsSync(this.#folder)
      ? readdirSync(this.#folder).filter((name) => name.endsWith(NOTE_SUFFIX))
      : [];
    const now = performance.now();
    this.#seen = new Map(names.map((name) => [name, this.#seen.get(name) ?? now]));
    for (const [name, since] of this.#seen) {
      if (now - since < WATCHING.noteWaitMs) continue;
      const path = join(this.#folder, name);
      const note = await readGapNote(path);
      // Signed meanwhile, so that its receipt gives the alert.
      if (!existsSync(path)) continue;
      this.#seen.set(name, Number.POSITIVE_INFINITY);
      this.#announced.add(note.id);
      const what = [note.event, note.tool, ...note.calls].filter((part) => part !== "").join(" ");
      yield alertOf("gap", `A gap: missed ${what || "an event"} (${note.cause})`, { note });
    }
  }
}
