import { UNOBSERVED } from "../../hosts/model.ts";
import type { PlacedEntry } from "../../hosts/recorded.ts";
import { sequenceOf } from "../../receipt/types.ts";
import { Memory } from "../policy/memory.ts";
import type { Prepared } from "../prepare/job.ts";
import { Calls, type KnownCall } from "./calls.ts";

/** The ending of a known call, from an event that does not itself say which tool that was, or whose. */
function endingOf({ head: { actionType, callId, tool }, facts }: KnownCall, event: Prepared): Prepared {
  return { ...event, actionType, callId, tool, facts: { ...event.facts, ...facts } };
}

/** What the daemon has in mind of one agent session. All of it follows from that session's receipts. */
export class Session {
  readonly id: string;
  /** How many receipts the session has. */
  count = 0;
  lastSequence = 0;
  hasEnded = false;
  /** What the gate remembers of what the session has read, been told and written. */
  readonly memory = new Memory();
  readonly #calls = new Calls();
  /** Its prompts, by time. */
  readonly #turns: { sequence: number; time: number }[];

  constructor(id: string, turns: { sequence: number; time: number }[] = []) {
    this.id = id;
    this.#turns = turns;
  }

  /**
   * The receipts that an event calls for, from `sequence` on, each with its call and turn: none for an ending that
   * says nothing new, and one more for each call that the event closes.
   */
  place(event: Prepared, sequence: number): Prepared[] {
    const call = this.#calls.find(event);
    if (event.onlyIf === "open") return call ? [this.#inCall(endingOf(call, event), call)] : [];
    if (event.onlyIf === "not-ended" && call) {
      call.isConfirmed = true;
      if (call.agent !== undefined && call.agent !== "open") return [];
    }
    if (call) return [this.#inCall(event, call)];

    const closing = event.closesCalls || event.role === "session-end" ? this.#closeCalls(event) : [];
    const own = sequence + closing.length;
    const isOfCall = event.role === "start" || event.role === "end" || event.callId !== undefined;
    event.facts.call = typeof event.call === "number" ? event.call : isOfCall ? own : undefined;
    event.facts.turn = event.role === "prompt" ? own : this.#turnAt(event.time);
    return [...closing, event];
  }

  /** `event` is absent for a receipt that is read back from the store. */
  remember(entry: PlacedEntry, event?: Prepared): void {
    const { receipt, details } = entry;
    const { session_count: count = this.count, role, call = entry.call, turn = entry.turn } = receipt.issuer.runtime;
    [this.count, this.lastSequence, this.hasEnded] = [count, sequenceOf(receipt), role === "session-end"];
    this.#calls.remember({ receipt, details, call, turn }, event);
    if (event?.role !== "prompt") return;
    const time = Date.parse(receipt.credentialSubject.action.timestamp);
    const before =
      event.time === undefined ? this.#turns.length - 1 : this.#turns.findLastIndex((turn) => turn.time <= time);
    this.#turns.splice(before + 1, 0, { sequence: this.lastSequence, time });
  }

  hasEndedCall(callId: string): boolean {
    return this.#calls.hasEnded(callId);
  }

  /** Those in the arguments of the call that `ending` ends. */
  secretsOf(ending: Prepared): KnownCall["secrets"] {
    return this.#calls.find(ending)?.secrets;
  }

  forget(isErased: (sequence: number) => boolean): void {
    this.memory.retain((sequence) => !isErased(sequence));
    for (const call of this.#calls.all()) call.isForgotten ||= isErased(call.sequence);
  }

  #inCall(event: Prepared, call: KnownCall): Prepared {
    event.facts.call = call.sequence;
    event.facts.turn = call.turn;
    // It would bring back what the user has erased.
    if (call.isForgotten) event.details = event.content = undefined;
    return event;
  }

  #turnAt(time: string | undefined): number | undefined {
    const at = time === undefined ? Number.POSITIVE_INFINITY : Date.parse(time);
    return this.#turns.findLast((turn) => turn.time <= at)?.sequence;
  }

  /** A turn's end leaves what runs in the background. The library's calls are not the agent's to close. */
  #closeCalls({ channel, name, sessionId, actionType, role }: Prepared): Prepared[] {
    const closing: Prepared = { role: "end", channel, name, sessionId, actionType, ...UNOBSERVED };
    return [...this.#calls.all()]
      .filter(({ agent }) => agent === "open" || (agent === "background" && role === "session-end"))
      .filter(({ head }) => head.channel !== "sdk" || channel === "sdk")
      .map((call) => this.#inCall(endingOf(call, closing), call));
  }
}
