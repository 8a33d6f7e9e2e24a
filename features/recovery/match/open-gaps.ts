import { kindOfMissed } from "../../../hosts/index.ts";
import type { Missed, Role } from "../../../receipt/types.ts";
import type { Item } from "../item.ts";
import { idName, kindName, type Recorded } from "./recorded.ts";
import { Timeline } from "./timeline.ts";

export interface Gap {
  sequence: number;
  time: number;
  role: Role;
  ids: string[];
  /** Something has made up for it, or is about to. */
  isRecovered?: boolean;
}

/** The gaps of one session that nothing has made up for yet. */
export class OpenGaps {
  readonly #bySequence = new Map<number, Gap>();
  readonly #timeline = new Timeline<Gap>();

  add(sequence: number, time: number, missed: Missed): void {
    const gap = { sequence, time, role: kindOfMissed(missed).role, ids: [...new Set(missed.call_ids)] };
    this.#bySequence.set(sequence, gap);
    const names = gap.ids.length > 0 ? gap.ids.map(idName) : [kindName(gap.role, missed.tool_name)];
    for (const name of names) this.#timeline.add(name, gap);
  }

  close(sequence: number): void {
    const gap = this.#bySequence.get(sequence);
    if (gap) gap.isRecovered = true;
  }

  mayBeOf(item: Item): boolean {
    if (this.#bySequence.size === 0) return false;
    const { callId } = item.found;
    const named = callId === undefined ? [] : this.#timeline.named(idName(callId));
    return named.some(isOpen) || this.#withoutIds(item).length > 0;
  }

  /** Those that name its id between these times, and of those that name none, one for each event that has no receipt. */
  of(item: Item, recorded: Recorded | undefined, [from, to]: [number, number]): Gap[] {
    const { role, callId } = item.found;
    const unnamed = this.#withoutIds(item);
    if (callId === undefined) return recorded ? [] : unnamed.filter((gap) => gap.role === role).slice(0, 1);
    const missing = (["start", "end"] as const).filter((event) => !recorded?.hooked[event]);
    const named = this.#timeline.between(idName(callId), from, to).filter(isOpen);
    return [...named, ...missing.flatMap((event) => unnamed.find((gap) => gap.role === event) ?? [])];
  }

  #withoutIds({ found, since, until }: Item): Gap[] {
    return this.#timeline.between(kindName(found.role, found.tool), since, until).filter(isOpen);
  }
}

function isOpen(gap: Gap): boolean {
  return !gap.isRecovered;
}
