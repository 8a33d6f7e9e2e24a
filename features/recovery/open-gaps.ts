import { kindOfMissed } from "../../hosts/index.ts";
import type { Database } from "../../store/database.ts";
import { type Gap, gapsBetween, lastSequenceOf, recoveredBetween } from "../../store/queries/recovery.ts";

/** Stands for the call id of a typed prompt. No call has it, since an empty id counts as absent. */
export const NO_CALL = "";

function keysOf(gap: Gap): string[] {
  return gap.call_ids.length === 0 && kindOfMissed(gap).role === "prompt" ? [NO_CALL] : gap.call_ids;
}

/** The gaps of one session that nothing has made up for yet. Each part of the session is read from the store once. */
export class OpenGaps {
  readonly #session: string;
  readonly #bySequence = new Map<number, Gap>();
  readonly #byCall = new Map<string, Set<Gap>>();
  #readTo = 0;

  constructor(session: string) {
    this.#session = session;
  }

  naming(callId: string): Gap[] {
    return [...(this.#byCall.get(callId) ?? [])];
  }

  async refresh(store: Database): Promise<void> {
    const last = await lastSequenceOf(store, this.#session);
    if (last === this.#readTo) return;
    for (const gap of await gapsBetween(store, this.#session, this.#readTo, last)) this.#add(gap);
    if (this.#bySequence.size > 0) {
      for (const sequence of await recoveredBetween(store, this.#session, this.#readTo, last)) this.#remove(sequence);
    }
    this.#readTo = last;
  }

  #add(gap: Gap): void {
    if (this.#bySequence.has(gap.sequence)) return;
    for (const key of keysOf(gap)) {
      this.#bySequence.set(gap.sequence, gap);
      this.#byCall.set(key, (this.#byCall.get(key) ?? new Set<Gap>()).add(gap));
    }
  }

  #remove(sequence: number): void {
    const gap = this.#bySequence.get(sequence);
    if (!gap) return;
    this.#bySequence.delete(sequence);
    for (const key of keysOf(gap)) {
      const gaps = this.#byCall.get(key);
      if (gaps?.delete(gap) && gaps.size === 0) this.#byCall.delete(key);
    }
  }
}
