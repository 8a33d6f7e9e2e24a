import { rmSync } from "node:fs";
import { readIfPresent } from "../../common/files.ts";
import { replaceFile } from "../../common/replace-file.ts";

/** How far the chain has been exported. A crash may set it back, and then some spans are sent twice. */
export class Cursor {
  sequence = 0;
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  /** Goes on from where the last run stopped, or else from `size`: what was recorded before then is not exported. */
  async begin(size: number): Promise<void> {
    const saved = readIfPresent(this.#path);
    this.sequence = Math.min(Number.parseInt(saved ?? `${size}`, 10) || 0, size);
    if (saved === undefined) await replaceFile(this.#path, `${size}\n`);
  }

  end(): void {
    rmSync(this.#path, { force: true });
  }

  async moveTo(sequence: number): Promise<void> {
    this.sequence = sequence;
    await replaceFile(this.#path, `${sequence}\n`);
  }
}
