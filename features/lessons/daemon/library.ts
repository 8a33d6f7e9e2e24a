// Finds lessons. The index proposes, and what is returned is read from the chain and matched again.
import type { Range } from "../../../receipt/types.ts";
import type { Database } from "../../../store/database.ts";
import { LIMITS } from "../limits.ts";
import { recordsOf, witnessesOf } from "../read-records.ts";
import type { Witness } from "../records.ts";
import { SearchIndex } from "../sql/search-index.ts";
import { keyOf } from "./derive.ts";
import { areAlike, stemsOf } from "./words.ts";

export interface Source {
  store: Database;
  chain: { tip: { chainId: string }; durableSize: number };
}

interface Shelf {
  index: SearchIndex;
  /** The lessons that are recalled no more: retired, removed or exported. */
  closed: number[];
}

/** Not for concurrent use. */
export class Library {
  readonly #source: Source;
  readonly #path: string;
  #index: SearchIndex | undefined;
  #shelf: Shelf | undefined;
  readonly #forgotten = new Set<number>();

  constructor(source: Source, path: string) {
    this.#source = source;
    this.#path = path;
  }

  withWords(project: string, words: string[]): Promise<Witness[]> {
    const stems = stemsOf(words);
    return this.#find(
      project,
      ({ index, closed }) => index.withStems(project, stems, LIMITS.similarity, closed),
      ({ teaching }) => areAlike(stems, stemsOf(teaching.words)),
    );
  }

  withSignature(project: string, signature: string): Promise<Witness[]> {
    return this.#find(
      project,
      ({ index, closed }) => index.withSignature(project, signature, closed),
      ({ teaching }) => teaching.failure?.signature === signature,
    );
  }

  lessonWithKey(project: string, key: string): Promise<number | undefined> {
    return this.#use(({ index }) => index.lessonWithKey(project, key));
  }

  closed(): Promise<number[]> {
    return this.#use(async ({ closed }) => closed);
  }

  /** The chain has news of lessons. */
  outdate(): void {
    this.#shelf = undefined;
  }

  /** The store still shows these receipts' details for a moment, and nothing may be derived from them meanwhile. */
  beginForgetting(ranges: Range[]): void {
    this.#forgotten.clear();
    for (const [first, last] of ranges) for (let at = first; at <= last; at += 1) this.#forgotten.add(at);
  }

  isForgotten(sequence: number): boolean {
    return this.#forgotten.has(sequence);
  }

  /** Deletes the index, and with it all that its segments and free pages held. The next search builds it anew. */
  async discard(): Promise<void> {
    await this.close();
    SearchIndex.remove(this.#path);
  }

  async close(): Promise<void> {
    const index = this.#index;
    this.#index = this.#shelf = undefined;
    await index?.close();
  }

  async #find(
    project: string,
    propose: (shelf: Shelf) => Promise<number[]>,
    fits: (witness: Witness) => boolean,
  ): Promise<Witness[]> {
    const among = await this.#use(propose);
    if (among.length === 0) return [];
    const closed = await this.closed();
    return (await witnessesOf(this.#source.store, { project, among }))
      .filter((witness) => fits(witness) && !closed.includes(witness.lesson) && !this.isForgotten(witness.sequence))
      .sort((one, other) => among.indexOf(one.sequence) - among.indexOf(other.sequence));
  }

  /** An index that fails is damaged, and gets one more try when it has been built anew. */
  async #use<Result>(use: (shelf: Shelf) => Promise<Result>): Promise<Result> {
    try {
      return await use(await this.#open());
    } catch {
      await this.discard();
      return use(await this.#open());
    }
  }

  async #open(): Promise<Shelf> {
    if (this.#shelf) return this.#shelf;
    const { store, chain } = this.#source;
    const size = chain.durableSize;
    const index = (this.#index ??= await SearchIndex.open(this.#path, chain.tip.chainId, size));
    const news = (await witnessesOf(store, { after: index.through })).filter(
      ({ sequence }) => !this.isForgotten(sequence),
    );
    const indexed = news.map(({ sequence, lesson, facts: { project }, teaching }) => {
      const [key, signature, stems] = [keyOf(teaching), teaching.failure?.signature, stemsOf(teaching.words)];
      return { sequence, lesson, project, key, signature, stems };
    });
    if (indexed.length > 0) await index.add(indexed, size);
    const retired = (await recordsOf(store, "lesson-retired")).map(({ facts }) => facts.lesson);
    const exported = (await recordsOf(store, "lessons-exported")).flatMap(({ facts }) => facts.exported);
    this.#shelf = { index, closed: [...retired, ...exported] };
    return this.#shelf;
  }
}
