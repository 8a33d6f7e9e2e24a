// What a run has changed outside its own home. It is on disk first, so that the next run can undo it after a kill.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { InputError } from "../../common/errors.ts";
import { readIfPresent } from "../../common/files.ts";
import { replaceFile } from "../../common/replace-file.ts";
import { isLocked, lockForLife } from "../../daemon/server/system.ts";
import { codeOf } from "../../emitter-sdk/errors.ts";
import { missingFolders, removeIfEmpty } from "../agents/folders.ts";

const changeSchema = z.object({
  agent: z.string(),
  path: z.string(),
  /** The file's bytes in base64, before and with the job's hooks. Absent where there was no file, or is none yet. */
  before: z.string().optional(),
  after: z.string().optional(),
  keptEmpty: z.array(z.string()),
  madeFolders: z.array(z.string()),
});

const entriesSchema = z.object({ home: z.string().optional(), changes: z.array(changeSchema) });

export type Change = z.infer<typeof changeSchema>;

/** It lies in the user's home folder, which is all that two runs are sure to share, and only while one is under way. */
export class Journal {
  /** The job's home. */
  home: string | undefined;
  changes: Change[];
  readonly #folder = join(homedir(), ".receipts-run");
  readonly #file = join(this.#folder, "journal.json");
  readonly #madeFolders = missingFolders(homedir());

  /** Holds what a killed run has left, if anything. Throws if another run is under way. */
  constructor() {
    if (!this.#lock()) {
      throw new Error(
        `Another \`receipts run\` is under way in ${homedir()}, and each would record the other's agents. ` +
          "Wait for it, or give this one a HOME of its own.",
      );
    }
    ({ home: this.home, changes: this.changes } = this.#read());
  }

  save(): Promise<void> {
    return replaceFile(this.#file, JSON.stringify({ home: this.home, changes: this.changes }));
  }

  close(): void {
    rmSync(this.#folder, { recursive: true, force: true });
    removeIfEmpty(this.#madeFolders);
  }

  #lock(): boolean {
    const lock = join(this.#folder, "lock");
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      if (!lockForLife(lock)) return false;
    } catch (error) {
      throw new InputError(`${this.#folder} can't be written (${codeOf(error)}). Set HOME to a folder that can.`);
    }
    // A run that was just ending may have deleted the file that we have locked.
    return (existsSync(lock) && isLocked(lock)) || this.#lock();
  }

  /** Hooks that a damaged journal has forgotten are found in their files. */
  #read(): z.infer<typeof entriesSchema> {
    try {
      return entriesSchema.parse(JSON.parse(readIfPresent(this.#file) ?? ""));
    } catch {
      return { changes: [] };
    }
  }
}
