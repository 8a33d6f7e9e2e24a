import { rmSync } from "node:fs";
import { rename, writeFile } from "node:fs/promises";
import { readIfPresent, writeDurably } from "../files.ts";

/** How far the chain has been exported. A crash may set it back, and then some spans are sent twice. */
export class Cursor {
  sequence = 0;
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  /** Goes on from where the last run stopped, or else from `size`: what was recorded before then is not exported. */
  begin(size: number): void {
    const saved = readIfPresent(this.#path);
    this.sequence = Math.min(Number.parseInt(saved ?? `${size}`, 10) || 0, size);
    if (saved === undefined) writeDurably(this.#path, `${size}\n`);
  }

  end(): void {
    rmSync(this.#path, { force: true });
  }

  async moveTo(sequence: number): Promise<void> {
    this.sequence = sequence;
    await writeFile(`${this.#path}.tmp`, `${sequence}\n`, { mode: 0o600, flush: true });
    await rename(`${this.#path}.tmp`, this.#path);
  }
}
