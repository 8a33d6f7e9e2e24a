// What one session's transcripts have and the chain lacks.
import type { Found } from "../../../hosts/transcript/adapter.ts";
import type { Database } from "../../../store/database.ts";
import { sessionRowsAfter } from "../../../store/queries/recovery.ts";
import type { Item } from "../item.ts";
import { READING } from "../limits.ts";
import { type Gap, OpenGaps } from "./open-gaps.ts";
import { KNOWN, type Recorded, RecordedSession } from "./recorded.ts";

interface Match {
  item: Item;
  recorded: Recorded | undefined;
}

/** A transcript that lacks a call's ending says no more than the hook that saw it start. */
function knownFrom({ status, background }: Found): number {
  if (status !== "pending") return KNOWN.outcome;
  return background ? KNOWN.noOutcome : KNOWN.start;
}

/** For each of these calls: the span of time in which a gap that names its id is its own. */
function spansByReuse(matches: Match[]): Map<Item, [number, number]> {
  const spans = new Map<Item, [number, number]>();
  const latest = new Map<string | undefined, [number, number]>();
  for (const { item } of matches.toSorted((one, other) => one.item.since - other.item.since)) {
    const before = latest.get(item.found.callId);
    const span: [number, number] = [before ? item.since : 0, Number.POSITIVE_INFINITY];
    if (before) before[1] = Math.max(item.since - 1, before[0]);
    latest.set(item.found.callId, span);
    spans.set(item, span);
  }
  return spans;
}

export class SessionPlan {
  /** What needs a receipt, in the order in which to sign it. The caller empties this. */
  readonly due: Item[] = [];
  readonly #session: string;
  readonly #recorded = new RecordedSession();
  readonly #gaps = new OpenGaps();
  #readTo: number | undefined;
  /** Items that may be one of the receipts left over, or have a gap, which only the rest of the session can tell. */
  #undecided: Match[] = [];
  #undecidedBytes = 0;
  /** By id: how many calls have it, and how the latest of them stands. */
  readonly #uses = new Map<string, number>();
  readonly #standing = new Map<string, Pick<Recorded, "isAccountedFor" | "known">>();
  /** The current turn's prompt, while it has no receipt; `added` if this plan gives it one. */
  #prompt: Item | "added" | undefined;

  constructor(session: string) {
    this.#session = session;
  }

  /** Reads each receipt of the session once. What this plan has had signed since its first look is left out. */
  async refresh(store: Database): Promise<void> {
    const isFirst = this.#readTo === undefined;
    const { pages, last } = await sessionRowsAfter(store, this.#session, this.#readTo ?? 0, isFirst);
    for await (const rows of pages) {
      for (const row of rows) {
        if (row.missed === null) this.#recorded.add(row);
        else if (isFirst || row.missed.cause !== "unreported") this.#gaps.add(row.sequence, row.time, row.missed);
        for (const gap of row.recovers ?? []) this.#gaps.close(gap);
      }
    }
    this.#readTo = last;
  }

  add(item: Item): void {
    const { callId, role } = item.found;
    if (callId !== undefined) this.#uses.set(callId, (this.#uses.get(callId) ?? 0) + 1);
    const match = { item, recorded: this.#recorded.untaken > 0 ? this.#recorded.takeSure(item) : undefined };
    const mayHaveGaps = this.#gaps.mayBeOf(item);
    if (item.isRepeat && !match.recorded && !mayHaveGaps) return;
    const isInDoubt = (!match.recorded && this.#recorded.untaken > 0) || mayHaveGaps;
    // A call that has a receipt has its turn already, so its place in the order does not matter.
    const mustWait = this.#undecided.length > 0 && !(match.recorded && role === "end");
    if (!isInDoubt && !mustWait) return this.#decide(match, []);
    this.#undecided.push(match);
    this.#undecidedBytes += item.bytes;
    if (this.#undecidedBytes > READING.waitingBytes) this.finish();
  }

  finish(): void {
    const matches = this.#undecided.splice(0);
    let isTurnRecorded = true;
    for (const match of matches) {
      const { role } = match.item.found;
      // Nothing but its time tells one reply from another.
      if (role !== "turn-end" || isTurnRecorded) match.recorded ??= this.#recorded.takeOutOfTime(match.item);
      if (role === "prompt") isTurnRecorded = match.recorded !== undefined;
    }
    for (const match of matches) {
      match.recorded ??= this.#recorded.takeChanged(match.item, this.#uses.get(match.item.found.callId ?? "") === 1);
    }
    const spans = spansByReuse(matches);
    for (const match of matches)
      this.#decide(match, this.#gaps.of(match.item, match.recorded, spans.get(match.item) ?? [0, 0]));
    this.#undecidedBytes = 0;
  }

  #decide(match: Match, gaps: Gap[]): void {
    if (match.item.found.role !== "end") this.#decideOnText(match, gaps);
    else if (!match.item.isInFlight) this.#decideOnCall(match, gaps);
  }

  #decideOnText({ item, recorded }: Match, gaps: Gap[]): void {
    const isPrompt = item.found.role === "prompt";
    const isWanted = item.ifUnknown !== "skip" || (!isPrompt && this.#prompt === "added");
    const isDue = !recorded && (gaps.length > 0 || (isWanted && !item.isInFlight));
    if (isPrompt) this.#prompt = recorded ? undefined : isDue ? "added" : item;
    if (isDue) this.#plan(item, gaps);
  }

  #decideOnCall({ item, recorded }: Match, gaps: Gap[]): void {
    const { found, ifUnknown } = item;
    const { known = KNOWN.nothing, isAccountedFor = false } = recorded ?? {};
    const isUnheardOf = known === KNOWN.nothing && gaps.length === 0;
    if (isUnheardOf && (ifUnknown === "skip" || item.isRepeat)) return;
    if (gaps.length > 0)
      this.#standing.set(found.callId ?? "", { isAccountedFor: true, known: Math.max(known, knownFrom(found)) });
    const recovered = gaps.filter((gap) => this.#isMadeUpFor(gap));
    if (knownFrom(found) <= known && recovered.length === 0 && (isAccountedFor || gaps.length === 0)) return;

    // A new call takes the prompt of its turn along.
    if (
      !recorded &&
      typeof this.#prompt === "object" &&
      !this.#prompt.isInFlight &&
      this.#prompt.found.time <= found.time
    ) {
      this.#plan(this.#prompt, []);
      this.#prompt = "added";
    }
    // A receipt that completes a call has the time of its ending, and any other the time that the call was made.
    if (known > KNOWN.nothing) found.time = found.until;
    found.call = recorded?.sequence;
    found.isUnreported = (isUnheardOf && ifUnknown === "gap") || undefined;
    this.#plan(item, recovered);
  }

  /** A gap that names several calls is made up for by the last of them. A missed notification held their outcomes. */
  #isMadeUpFor({ ids, role }: Gap): boolean {
    return ids.every((id) => {
      const call = this.#standing.get(id) ?? this.#recorded.latestWithId(id);
      return role === "prompt" ? call?.known === KNOWN.outcome : call?.isAccountedFor;
    });
  }

  #plan(item: Item, gaps: Gap[]): void {
    for (const gap of gaps) gap.isRecovered = true;
    if (gaps.length > 0) item.found.recovers = gaps.map(({ sequence }) => sequence);
    // The transcript still has what the user had erased.
    if (item.found.role !== "end" && this.#recorded.isErased) item.found.text = item.found.cwd = undefined;
    this.due.push(item);
  }
}
