// What the chain holds of one session, and which of it is the same as an item of a transcript.
import type { Found } from "../../../hosts/transcript/adapter.ts";
import type { Status } from "../../../receipt/types.ts";
import type { Likeness, SessionRow } from "../../../store/queries/recovery.ts";
import type { Item } from "../item.ts";
import { READING } from "../limits.ts";
import { isSame } from "./sameness.ts";
import { Timeline } from "./timeline.ts";

/** How much the agent's side has said of a call. What only the MCP proxy or the library saw counts as nothing. */
export const KNOWN = { nothing: 0, start: 1, noOutcome: 2, outcome: 3 } as const;

/** A call, a prompt or a turn's end. */
export interface Recorded extends Likeness, Pick<SessionRow, "sequence" | "time" | "tool"> {
  known: number;
  status?: Status;
  /** A receipt says more than that the call began, or was read from a transcript. */
  isAccountedFor?: boolean;
  /** Which of its events a hook reported. */
  hooked: { start?: boolean; end?: boolean };
  /** Its first receipt was read from a transcript, and so has the transcript's time. */
  isImported: boolean;
  /** An item has been found to be this one. */
  isTaken?: boolean;
  ids: string[];
}

export const idName = (id: string): string => `id ${id}`;
/** For what has no id. */
export const kindName = (role: string, tool?: string | null): string => (tool ? `tool ${tool}` : role);

function namesOf({ role, callId, tool }: Found): string[] {
  return callId === undefined ? [kindName(role)] : [idName(callId), kindName(role, tool)];
}

export class RecordedSession {
  /** How many an item could still turn out to be. */
  untaken = 0;
  readonly #bySequence = new Map<number, Recorded>();
  readonly #timeline = new Timeline<Recorded>();
  readonly #firstUntaken = new Map<string, number>();
  #erased = 0;

  /** Whether the user has erased all that the session had. */
  get isErased(): boolean {
    return this.#erased > 0 && this.#erased === this.#bySequence.size;
  }

  add(row: SessionRow): void {
    const { role, status, ending, channel, callId } = row;
    const recorded = this.#bySequence.get(row.call ?? row.sequence) ?? this.#begin(row);
    if (callId !== null && !recorded.ids.includes(callId)) {
      recorded.ids.push(callId);
      this.#timeline.add(idName(callId), recorded);
    }
    if (!row.isAgents) return;
    const known = status !== "pending" ? KNOWN.outcome : role === "start" ? KNOWN.start : KNOWN.noOutcome;
    recorded.known = Math.max(recorded.known, known);
    if (status !== "pending") recorded.status = status;
    const isReported = status !== "pending" || (role === "end" && ending === null);
    recorded.isAccountedFor ||= isReported || channel === "transcript";
    if (channel !== "transcript" && (role === "start" || isReported))
      recorded.hooked[role === "start" ? "start" : "end"] = true;
  }

  latestWithId(id: string): Recorded | undefined {
    return this.#timeline.named(idName(id)).at(-1);
  }

  /** One of its name and its time, with nothing in its details against it. */
  takeSure(item: Item): Recorded | undefined {
    return this.#takeBest(item, this.#inTime(item), ({ isImported, time }, sameness) => {
      // Prompts and replies have no id, and their spans of time meet.
      if (isImported && item.found.role !== "end")
        return sameness === true || (time === item.found.time && sameness !== false);
      return sameness !== false;
    });
  }

  /** Once every item has had its sure one: the same at another time, for a clock that is off or a hook that is late. */
  takeOutOfTime(item: Item): Recorded | undefined {
    const tried = namesOf(item.found).flatMap((name) => this.#untakenNamed(name));
    return this.#takeBest(item, tried, ({ isImported }, sameness) => !isImported && sameness !== false);
  }

  /** Last: one whose details differ, as when another hook has changed the input. `isIdUnique` in its transcript. */
  takeChanged(item: Item, isIdUnique: boolean): Recorded | undefined {
    const { callId } = item.found;
    const named = callId !== undefined && isIdUnique ? this.#timeline.named(idName(callId)) : [];
    const inTime = this.#inTime(item).filter(({ isImported }) => !isImported);
    return this.#takeBest(item, [...inTime, ...named], () => true);
  }

  #begin({ sequence, call, role, time, tool, callId, channel, input, prompt, isErased }: SessionRow): Recorded {
    const isImported = channel === "transcript";
    const recorded: Recorded = {
      sequence: call ?? sequence,
      time,
      tool,
      input,
      prompt,
      isImported,
      known: KNOWN.nothing,
      hooked: {},
      ids: [],
    };
    this.#bySequence.set(recorded.sequence, recorded);
    if (callId === null) this.#timeline.add(kindName(role, tool), recorded);
    this.untaken += 1;
    this.#erased += isErased;
    return recorded;
  }

  #inTime({ found, since, until }: Item): Recorded[] {
    return namesOf(found).flatMap((name) => this.#timeline.between(name, since, until));
  }

  #untakenNamed(name: string): Recorded[] {
    const all = this.#timeline.named(name);
    const isLeft = (one: Recorded | undefined): boolean => !one?.isTaken && !one?.isImported;
    let first = this.#firstUntaken.get(name) ?? 0;
    while (!isLeft(all[first])) first += 1;
    this.#firstUntaken.set(name, first);
    return all.slice(first, first + READING.triedOutOfTime);
  }

  /** Endings with no id may have gone to the wrong one of two like calls, so the one with the same outcome is best. */
  #takeBest(
    { found }: Item,
    candidates: readonly Recorded[],
    isFit: (one: Recorded, sameness: boolean | undefined) => boolean,
  ): Recorded | undefined {
    let [best, bestScore]: [Recorded | undefined, number] = [undefined, -1];
    for (const one of candidates) {
      if (one.isTaken || (one.tool ?? found.tool) !== found.tool) continue;
      const sameness = isSame(one, found);
      const score = (sameness ? 4 : 0) + (one.status === found.status ? 2 : one.status === undefined ? 1 : 0);
      if (score > bestScore && isFit(one, sameness)) [best, bestScore] = [one, score];
    }
    if (best) [best.isTaken, this.untaken] = [true, this.untaken - 1];
    return best;
  }
}
