// What a transcript has and the chain lacks. The reader asks, so as to send no more than that; the daemon decides.
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { kindOfMissed } from "../../hosts/index.ts";
import type { Found } from "../../hosts/transcript/adapter.ts";
import type { Database } from "../../store/database.ts";
import { type CallOnRecord, callsDuring, callsOnRecord, type Gap, KNOWN } from "../../store/queries/recovery.ts";
import { NO_CALL, OpenGaps } from "./open-gaps.ts";

/** How long after its result a hook may still report a call. */
const HOOK_LAG_MS = 1000;

/** What decides whether something that was found is due. */
export type Head = Pick<
  Found,
  "background" | "callId" | "ifUnknown" | "sessionId" | "status" | "time" | "tool" | "until"
>;

export interface Due<One> {
  found: One;
  /** The open gaps that its receipt makes up for. */
  recovers: number[];
  /** The chain has a receipt of this call already. */
  isKnown: boolean;
  /** The sequence of that call's first receipt. */
  call?: number;
  /** It should have been reported, and no receipt or gap names it. */
  needsGap: boolean;
}

const keyOf = ({ callId }: Head): string => callId ?? NO_CALL;

function spanOf({ time, until }: Head, lagMs: number): [number, number] {
  return [time, until + lagMs];
}

function isWithin(time: number, [from, to]: [number, number]): boolean {
  return from <= time && time <= to;
}

function merged(spans: [number, number][]): [number, number][] {
  const result: [number, number][] = [];
  for (const [from, to] of spans.toSorted(([one], [other]) => one - other)) {
    const last = result.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else result.push([from, to]);
  }
  return result;
}

/** A transcript that lacks a call's ending says no more than the hook that saw it start. */
function knownFrom({ status, background }: Head): number {
  if (status !== "pending") return KNOWN.outcome;
  return background ? KNOWN.noOutcome : KNOWN.start;
}

/** A gap that names several calls is made up for by the last of them. A missed notification held their outcomes. */
function isMadeUpFor(gap: Gap, onRecord: Map<string, CallOnRecord>): boolean {
  return gap.call_ids.every((call) =>
    kindOfMissed(gap).role === "prompt" ? onRecord.get(call)?.known === KNOWN.outcome : onRecord.get(call)?.accounted,
  );
}

/** Not for two calls of `dueAmong` at once. */
export class Planner {
  readonly #store: Database;
  readonly #gaps = new Map<string, OpenGaps>();

  constructor(store: Database) {
    this.#store = store;
  }

  /** Those that need a receipt, judged by what is durable. */
  async dueAmong<One extends Head>(all: One[]): Promise<Due<One>[]> {
    if (this.#gaps.size > LIMITS.cachedSessions) this.#gaps.clear();
    const sessions = [...new Set(all.map((found) => found.sessionId))];
    const ofSession = (session: string): One[] => all.filter((found) => found.sessionId === session);
    const due = await Promise.all(sessions.map((session) => this.#dueIn(session, ofSession(session))));
    return this.#withoutCopies(due.flat());
  }

  async #dueIn<One extends Head>(session: string, all: One[]): Promise<Due<One>[]> {
    const gaps = this.#gaps.get(session) ?? new OpenGaps(session);
    this.#gaps.set(session, gaps);
    await gaps.refresh(this.#store);
    const calls = all.map(keyOf).flatMap((call) => [call, ...gaps.naming(call).flatMap((gap) => gap.call_ids)]);
    const onRecord = new Map((await callsOnRecord(this.#store, session, calls)).map((row) => [row.call, row]));
    const taken = new Set<Gap>();

    return all.flatMap((found): Due<One>[] => {
      const call = keyOf(found);
      const named = gaps.naming(call).filter((gap) => !taken.has(gap));
      if (call === NO_CALL) {
        const gap = named.find(({ time }) => isWithin(time, spanOf(found, 0)));
        if (gap) taken.add(gap);
        return gap ? [{ found, recovers: [gap.sequence], isKnown: false, needsGap: false }] : [];
      }

      const { known = KNOWN.nothing, accounted = 0, sequence } = onRecord.get(call) ?? {};
      const isUnheardOf = known === KNOWN.nothing && named.length === 0;
      if (isUnheardOf && found.ifUnknown === "skip") return [];
      // What is planned here counts for those that follow.
      const learned = Math.max(known, knownFrom(found), KNOWN.noOutcome);
      onRecord.set(call, { call, sequence, known: learned, accounted: 1 });
      const recovered = named.filter((gap) => isMadeUpFor(gap, onRecord));
      if (knownFrom(found) <= known && recovered.length === 0 && (accounted || named.length === 0)) {
        onRecord.set(call, { call, sequence, known, accounted });
        return [];
      }
      for (const gap of recovered) taken.add(gap);
      const needsGap = isUnheardOf && found.ifUnknown === "gap";
      return [
        {
          found,
          recovers: recovered.map((gap) => gap.sequence),
          isKnown: known > KNOWN.nothing,
          call: sequence,
          needsGap,
        },
      ];
    });
  }

  /**
   * A fork repeats earlier calls under its own session id, and not every client marks them. They keep their ids
   * and times. An id alone would not do: some model providers number each session's calls from one.
   */
  async #withoutCopies<One extends Head>(due: Due<One>[]): Promise<Due<One>[]> {
    const isNew = ({ found, isKnown, recovers }: Due<One>): boolean =>
      found.callId !== undefined && !isKnown && recovers.length === 0;
    const fresh = due.filter(isNew).map(({ found }) => found);
    if (fresh.length === 0) return due;
    const spans = merged(fresh.map((found) => spanOf(found, HOOK_LAG_MS)));
    const seen = await callsDuring(this.#store, spans, fresh.map(keyOf));
    return due.filter((one) => {
      if (!isNew(one)) return true;
      const { callId: call = "", tool = null } = one.found;
      const span = spanOf(one.found, HOOK_LAG_MS);
      if (seen.some((row) => row.call === call && row.tool === tool && isWithin(row.time, span))) return false;
      seen.push({ call, tool, time: span[0] });
      return true;
    });
  }
}
