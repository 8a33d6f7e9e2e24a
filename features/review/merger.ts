// Merges versions of one file as git would, outside the repository.
import { createHash } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Clone } from "./clone.ts";
import { idOf, isPlainFile, modeOf, type Version } from "./version.ts";

const SHA1_LENGTH = 40;

/** What three values come to, where at most one side has changed the base's, or both in the same way. */
function pick<Value>(base: Value, one: Value, other: Value): Value | undefined {
  return one === base ? other : other === base || other === one ? one : undefined;
}

export class Merger {
  readonly #clone: Clone;
  /** By id, what has been read, and what merges have given. The clone may not have the latter. */
  readonly #texts = new Map<string, Buffer | undefined>();

  constructor(clone: Clone) {
    this.#clone = clone;
  }

  /** `undefined` where the two conflict, or the text of one of the three is not at hand. */
  async merge(base: Version, one: Version, other: Version): Promise<Version | undefined> {
    const [whole, all] = [pick(base, one, other), [base, one, other]];
    if (whole !== undefined || !all.every(isPlainFile)) return whole;
    const mode = pick(modeOf(base), modeOf(one), modeOf(other));
    const id = pick(idOf(base), idOf(one), idOf(other)) ?? (await this.#mergeTexts([one, base, other]));
    return id && `${mode} ${id}`;
  }

  hasText(version: Version): boolean {
    return this.#texts.get(idOf(version)) !== undefined;
  }

  /** Reads those that it has not yet, all with one git: starting a program takes longer the more this one holds. */
  async read(versions: Version[]): Promise<void> {
    const ids = new Set(versions.filter(isPlainFile).map(idOf));
    const unread = [...ids].filter((id) => !this.#texts.has(id) && /^[0-9a-f]+$/.test(id));
    if (unread.length === 0) return;
    const texts = await this.#clone.blobs(unread);
    for (const [at, id] of unread.entries()) this.#texts.set(id, texts[at]);
  }

  async #mergeTexts(versions: Version[]): Promise<string | undefined> {
    await this.read(versions);
    const ids = versions.map(idOf);
    const texts = ids.flatMap((id) => this.#texts.get(id) ?? []);
    if (texts.length < ids.length) return undefined;
    const folder = await mkdtemp(join(tmpdir(), "receipts-merge-"));
    try {
      const files = texts.map((_, at) => join(folder, `${at}`));
      await Promise.all(files.map((file, at) => writeFile(file, texts[at] ?? "")));
      const text = await this.#clone.attempt("merge-file", "--stdout", ...files);
      if (!text) return undefined;
      const hash = createHash(ids[0]?.length === SHA1_LENGTH ? "sha1" : "sha256");
      const id = hash.update(`blob ${text.length}\0`).update(text).digest("hex");
      this.#texts.set(id, text);
      return id;
    } finally {
      await rm(folder, { recursive: true });
    }
  }
}
