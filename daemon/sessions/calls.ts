// Which call an event belongs to. A host's id is only a hint, so this goes by the input and the order as well.

import { LIMITS } from "../../emitter-sdk/limits.ts";
import { kindsOf, type PlacedEntry, roleOf } from "../../hosts/recorded.ts";
import { actionTypeNamed } from "../../receipt/taxonomy.ts";
import type { Role, Runtime, Status } from "../../receipt/types.ts";
import type { KnownSecret, Prepared } from "../prepare/job.ts";

/** A call can have two witnesses, and each sees its own start and ending. */
type Witness = "agent" | "proxy";

/** `presumed`: over as far as we know, though its real ending may still come. */
type State = "open" | "background" | "presumed" | "ended";

export interface KnownCall extends Partial<Record<Witness, State>> {
  /** Of its first receipt. */
  sequence: number;
  turn: number | undefined;
  /** What an ending that does not name them has to say of the call. */
  head: Pick<Prepared, "actionType" | "callId" | "channel" | "tool">;
  facts: Pick<Runtime, "actions" | "agent_id" | "agent_type">;
  inputKey: string | undefined;
  /** What it is found by: its witnesses' ids, or its tool and input. */
  names: string[];
  secrets?: KnownSecret[] | "lost";
  hasFailed?: boolean;
  /** Its ending at second hand has come. */
  isConfirmed?: boolean;
  isForgotten?: boolean;
}

const witnessOf = (channel: string): Witness => (channel === "mcp" ? "proxy" : "agent");
const isRunning = (state: State | undefined): boolean => state === "open" || state === "background";

function nameOf(callId: string | undefined, tool: string | undefined, inputKey: string | undefined): string {
  return callId === undefined ? `input ${inputKey} ${tool}` : `id ${callId}`;
}

function stateAfter(role: Role, status: Status, { ending, cause }: Runtime): State {
  if (ending || cause === "denied") return "presumed";
  if (role !== "end") return "open";
  return status === "pending" ? "background" : "ended";
}

/** A session's open calls, and those that ended lately. */
export class Calls {
  #bySequence = new Map<number, KnownCall>();
  #byName = new Map<string, KnownCall[]>();
  #nextSweep = 2 * LIMITS.endedCalls;

  all(): Iterable<KnownCall> {
    return this.#bySequence.values();
  }

  /** `undefined` if the event begins a call, or is of none. */
  find(event: Prepared): KnownCall | undefined {
    const { role, callId, tool, inputKey, onlyIf } = event;
    if (event.call !== undefined) return event.call === "new" ? undefined : this.#bySequence.get(event.call);
    const named = this.#byName.get(nameOf(callId, tool, inputKey)) ?? [];
    const witness = witnessOf(event.channel);
    const hasSameInput = (call: KnownCall): boolean => !call.inputKey || !inputKey || call.inputKey === inputKey;
    const best = (calls: KnownCall[]): KnownCall | undefined => calls.find(hasSameInput) ?? calls[0];
    const running = named.filter((call) => isRunning(call[witness]));
    const seenByOther = best(named.filter((call) => call[witness] === undefined).reverse());

    // With an id, the same start again is the same call, as when two hooks report it.
    if (role === "start") return seenByOther ?? (callId === undefined ? undefined : running.find(hasSameInput));
    if (role !== "end") return callId === undefined ? undefined : named.at(-1);
    if (onlyIf === "open") return running.find((call) => call[witness] === "background") ?? running[0];
    if (onlyIf === "not-ended") {
      const isRepeat = (call: KnownCall): boolean =>
        hasSameInput(call) && (event.status !== "failure" || call.hasFailed === true);
      return best(named.filter((call) => !call.isConfirmed)) ?? named.findLast(isRepeat);
    }
    const mayEndAgain = (call: KnownCall): boolean => callId !== undefined || call[witness] === "presumed";
    const waiting = running.filter((call) => call[witness] === "open");
    // With no id the latest is taken: an earlier one with the same input may have been denied, and will get no ending.
    if (callId === undefined) waiting.reverse();
    return (
      best(waiting) ?? running.find(hasSameInput) ?? seenByOther ?? named.filter(mayEndAgain).findLast(hasSameInput)
    );
  }

  /** Whether just one call with this id awaits its ending at second hand, and has had its own. */
  hasEnded(callId: string): boolean {
    const due = this.#byName.get(nameOf(callId, undefined, undefined))?.filter((call) => !call.isConfirmed);
    return due?.length === 1 && due[0]?.agent === "ended";
  }

  /** `event` is absent for a receipt that is read back from the store. */
  remember({ receipt, details, call: sequence, turn }: PlacedEntry, event?: Prepared): void {
    if (sequence === undefined) return;
    const { runtime } = receipt.issuer;
    const { correlation_id: callId, outcome, action } = receipt.credentialSubject;
    const { channel, tool_name: tool, agent_id, agent_type } = runtime;
    const inputKey = event?.inputKey ?? details?.marks?.input;
    const head = { actionType: event?.actionType ?? actionTypeNamed(action.type), callId, channel, tool };
    const facts = { actions: tool === undefined ? undefined : kindsOf(receipt), agent_id, agent_type };
    const call = this.#bySequence.get(sequence) ?? { sequence, turn, head, facts, inputKey, names: [] };
    this.#bySequence.set(sequence, call);
    const name = nameOf(callId, tool, inputKey ?? call.inputKey);
    if (!call.names.includes(name)) {
      call.names.push(name);
      this.#index(call, name);
    }

    const [witness, role] = [witnessOf(channel), roleOf(receipt)];
    if (role === "end" || call[witness] === undefined) call[witness] = stateAfter(role, outcome.status, runtime);
    if (role === "start" && runtime.secrets) call.secrets = event ? event.secrets : "lost";
    if (!isRunning(call.agent) && !isRunning(call.proxy)) call.secrets &&= "lost";
    call.hasFailed ||= outcome.status === "failure";
    call.isConfirmed ||= event?.onlyIf === "not-ended";
    call.isForgotten ||= runtime.details_hash !== undefined && details === null;
    if (this.#bySequence.size >= this.#nextSweep) this.#sweep();
  }

  #index(call: KnownCall, name: string): void {
    const named = this.#byName.get(name);
    if (named) named.push(call);
    else this.#byName.set(name, [call]);
  }

  #sweep(): void {
    const calls = [...this.#bySequence.values()];
    const isOpen = (call: KnownCall): boolean => isRunning(call.agent) || isRunning(call.proxy);
    const ended = calls.filter((call) => !isOpen(call)).slice(-LIMITS.endedCalls);
    const kept = [...ended, ...calls.filter(isOpen).slice(-LIMITS.openCalls)].sort((a, b) => a.sequence - b.sequence);
    this.#bySequence = new Map(kept.map((call) => [call.sequence, call]));
    this.#byName = new Map();
    for (const call of kept) for (const name of call.names) this.#index(call, name);
    this.#nextSweep = kept.length + Math.max(LIMITS.endedCalls, kept.length / 2);
  }
}
