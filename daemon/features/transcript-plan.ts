// What a transcript has and the chain lacks. The reader asks, so as to send no more than that; the daemon decides.
import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { EventHead } from "../event.ts";
import type { Database } from "../store/database.ts";
import { type CallOnRecord, callsDuring, callsOnRecord, type Gap, KNOWN } from "../store/recovery.ts";
import { NO_CALL, OpenGaps } from "./transcript-gaps.ts";

/** How long after its result a hook may still report a call. */
const HOOK_LAG_MS = 1000;

export interface Due<Head> {
  event: Head;
  /** The open gaps that its receipt makes up for. */
  recovers: number[];
  /** The chain has a receipt of this call already. */
  isKnown: boolean;
  /** It should have been reported, and no receipt or gap names it. */
  needsGap: boolean;
}

const keyOf = ({ callId }: EventHead): string => callId ?? NO_CALL;

function spanOf({ time = "", sighting }: EventHead, lagMs: number): [number, number] {
  return [Date.parse(time), Math.max(Date.parse(time), Date.parse(sighting?.until ?? time)) + lagMs];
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
function knownFrom({ status, facts }: EventHead): number {
  if (status !== "pending") return KNOWN.outcome;
  return facts?.background ? KNOWN.noOutcome : KNOWN.start;
}

/** A gap that names several calls is made up for by the last of them. A missed notification held their outcomes. */
function isMadeUpFor(gap: Gap, onRecord: Map<string, CallOnRecord>): boolean {
  return gap.call_ids.every((call) =>
    gap.event === "UserPromptSubmit" ? onRecord.get(call)?.known === KNOWN.outcome : onRecord.get(call)?.accounted,
  );
}

/** Not for two calls of `dueAmong` at once. */
export class Planner {
  readonly #store: Database;
  readonly #gaps = new Map<string, OpenGaps>();

  constructor(store: Database) {
    this.#store = store;
  }

  /** The events that need a receipt, judged by what is durable. */
  async dueAmong<Head extends EventHead>(events: Head[]): Promise<Due<Head>[]> {
    if (this.#gaps.size > LIMITS.cachedSessions) this.#gaps.clear();
    const sessions = [...new Set(events.map((event) => event.sessionId ?? ""))];
    const ofSession = (session: string): Head[] => events.filter((event) => event.sessionId === session);
    const due = await Promise.all(sessions.map((session) => this.#dueIn(session, ofSession(session))));
    return this.#withoutCopies(due.flat());
  }

  async #dueIn<Head extends EventHead>(session: string, events: Head[]): Promise<Due<Head>[]> {
    const gaps = this.#gaps.get(session) ?? new OpenGaps(session);
    this.#gaps.set(session, gaps);
    await gaps.refresh(this.#store);
    const calls = events.map(keyOf).flatMap((call) => [call, ...gaps.naming(call).flatMap((gap) => gap.call_ids)]);
    const onRecord = new Map((await callsOnRecord(this.#store, session, calls)).map((row) => [row.call, row]));
    const taken = new Set<Gap>();

    return events.flatMap((event) => {
      const call = keyOf(event);
      const named = gaps.naming(call).filter((gap) => !taken.has(gap));
      if (call === NO_CALL) {
        const gap = named.find(({ time }) => isWithin(time, spanOf(event, 0)));
        if (gap) taken.add(gap);
        return gap ? [{ event, recovers: [gap.sequence], isKnown: false, needsGap: false }] : [];
      }

      const { known = KNOWN.nothing, accounted = 0 } = onRecord.get(call) ?? {};
      const isUnheardOf = known === KNOWN.nothing && named.length === 0;
      if (isUnheardOf && event.sighting?.ifUnknown === "skip") return [];
      // What is planned here counts for the events that follow.
      const learned = Math.max(known, knownFrom(event), KNOWN.noOutcome);
      onRecord.set(call, { call, known: learned, accounted: 1 });
      const recovered = named.filter((gap) => isMadeUpFor(gap, onRecord));
      if (knownFrom(event) <= known && recovered.length === 0 && (accounted || named.length === 0)) {
        onRecord.set(call, { call, known, accounted });
        return [];
      }
      for (const gap of recovered) taken.add(gap);
      const needsGap = isUnheardOf && event.sighting?.ifUnknown === "gap";
      return [{ event, recovers: recovered.map((gap) => gap.sequence), isKnown: known > KNOWN.nothing, needsGap }];
    });
  }

  /**
   * A fork repeats earlier calls under its own session id, and not every client marks them. They keep their ids
   * and times. An id alone would not do: some model providers number each session's calls from one.
   */
  async #withoutCopies<Head extends EventHead>(due: Due<Head>[]): Promise<Due<Head>[]> {
    const isNew = ({ event, isKnown, recovers }: Due<Head>): boolean =>
      event.callId !== undefined && !isKnown && recovers.length === 0;
    const fresh = due.filter(isNew).map(({ event }) => event);
    if (fresh.length === 0) return due;
    const spans = merged(fresh.map((event) => spanOf(event, HOOK_LAG_MS)));
    const seen = await callsDuring(this.#store, spans, fresh.map(keyOf));
    return due.filter((one) => {
      if (!isNew(one)) return true;
      const { callId: call = "", tool = null } = one.event;
      const span = spanOf(one.event, HOOK_LAG_MS);
      if (seen.some((row) => row.call === call && row.tool === tool && isWithin(row.time, span))) return false;
      seen.push({ call, tool, time: span[0] });
      return true;
    });
  }
}
