import { rm } from "node:fs/promises";
import { join } from "node:path";
import { readIfPresent } from "../../common/files.ts";
import { updateFile } from "../../common/replace-file.ts";
import { SerialQueue } from "../../common/serial-queue.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";

/** The sections of `config.toml` that name a destination. */
export const SECTIONS = ["fleet", "opentelemetry"] as const;
export type Section = (typeof SECTIONS)[number];

/** The last receipt that a destination is known to have. Its file is there while the destination is configured. */
export class Cursor {
  /** After a crash it may be behind, but never ahead. */
  sequence = 0;
  readonly #path: string;
  readonly #writes = new SerialQueue();
  #isInUse = false;

  constructor(paths: Paths, section: Section) {
    this.#path = join(paths.private, `${section}.cursor`);
  }

  readSaved(): number | undefined {
    const saved = readIfPresent(this.#path);
    return saved === undefined ? undefined : Number.parseInt(saved, 10) || 0;
  }

  /** Goes on from where the last run stopped, or else from `initial`. */
  async begin(initial: number, chainSize: number): Promise<void> {
    this.sequence = Math.min(this.readSaved() ?? initial, chainSize);
    this.#isInUse = true;
    await this.save();
  }

  end(): Promise<void> {
    this.#isInUse = false;
    return this.save();
  }

  save(): Promise<void> {
    return this.#writes.run(async () => {
      await (this.#isInUse ? updateFile(this.#path, `${this.sequence}\n`) : rm(this.#path, { force: true }));
    });
  }
}
