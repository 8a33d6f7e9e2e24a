// Finds lessons. The index proposes, and what is returned is read from the chain and matched again.
import type { Range } from "../../../receipt/types.ts";
import type { Database } from "../../../store/database.ts";
import { LIMITS } from "../limits.ts";
import { recordsOf, statementsOf } from "../read-records.ts";
import type { Statement } from "../records.ts";
import { SearchIndex } from "../sql/search-index.ts";
import { keyOf } from "./derive.ts";
import { areAlike, stemsOf } from "./words.ts";

export interface Source {
  store: Database;
  chain: { tip: { chainId: string }; durableSize: number };
}

interface Searchable {
  index: SearchIndex;
  /** The lessons that are recalled no more: retired, removed or exported. */
  closed: number[];
}

/** Not for concurrent use. */
export class LessonFinder {
  readonly #source: Source;
  readonly #path: string;
  #index: SearchIndex | undefined;
  #searchable: Searchable | undefined;
  readonly #forgotten = new Set<number>();

  constructor(source: Source, path: string) {
    this.#source = source;
    this.#path = path;
  }

  withWords(project: string, words: string[]): Promise<Statement[]> {
    const stems = stemsOf(words);
    return this.#find(
      project,
      ({ index, closed }) => index.withStems(project, stems, LIMITS.similarity, closed),
      ({ teaching }) => areAlike(stems, stemsOf(teaching.words)),
    );
  }

  withSignature(project: string, signature: string): Promise<Statement[]> {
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
    this.#searchable = undefined;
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
    this.#index = this.#searchable = undefined;
    await index?.close();
  }

  async #find(
    project: string,
    propose: (searchable: Searchable) => Promise<number[]>,
    fits: (statement: Statement) => boolean,
  ): Promise<Statement[]> {
    const among = await this.#use(propose);
    if (among.length === 0) return [];
    const closed = await this.closed();
    return (await statementsOf(this.#source.store, { project, among }))
      .filter(
        (statement) => fits(statement) && !closed.includes(statement.lesson) && !this.isForgotten(statement.sequence),
      )
      .sort((one, other) => among.indexOf(one.sequence) - among.indexOf(other.sequence));
  }

  /** An index that fails is damaged, and gets one more try when it has been built anew. */
  async #use<Result>(use: (searchable: Searchable) => Promise<Result>): Promise<Result> {
    try {
      return await use(await this.#open());
    } catch {
      await this.discard();
      return use(await this.#open());
    }
  }

  async #open(): Promise<Searchable> {
    if (this.#searchable) return this.#searchable;
    const { store, chain } = this.#source;
    const size = chain.durableSize;
    const index = (this.#index ??= await SearchIndex.open(this.#path, chain.tip.chainId, size));
    const news = (await statementsOf(store, { after: index.through })).filter(
      ({ sequence, teaching }) => teaching.failure && !this.isForgotten(sequence),
    );
    const indexed = news.map(({ sequence, lesson, facts: { project }, teaching }) => {
      const [key, signature, stems] = [keyOf(teaching), teaching.failure?.signature, stemsOf(teaching.words)];
      return { sequence, lesson, project, key, signature, stems };
    });
    if (indexed.length > 0) await index.add(indexed, size);
    const retired = (await recordsOf(store, "lesson-retired")).map(({ facts }) => facts.lesson);
    const exported = (await recordsOf(store, "lessons-exported")).flatMap(({ facts }) => facts.exported);
    this.#searchable = { index, closed: [...retired, ...exported] };
    return this.#searchable;
  }
}
