import { LIMITS } from "../../emitter-sdk/limits.ts";
import { UNOBSERVED } from "../../hosts/claude-code/outcomes.ts";
import { type Receipt, sequenceOf } from "../../receipt/types.ts";
import { actionTypeOf } from "../prepare/action-type.ts";
import type { Prepared } from "../prepare/prepare.ts";

interface OpenCall {
  tool: string | undefined;
  agentId: string | undefined;
  agentType: string | undefined;
  background: boolean;
}

function dropOldest(calls: Map<string, unknown> | Set<string>): void {
  if (calls.size <= LIMITS.rememberedCalls) return;
  const [oldest = ""] = calls.keys();
  calls.delete(oldest);
}

/** The ending of an open call, from an event that does not itself say which tool that was, or whose. */
function endingOf(callId: string, { tool, agentId, agentType }: OpenCall, event: Prepared): Prepared {
  const facts = { ...event.facts, agent_id: agentId, agent_type: agentType };
  return { ...event, callId, tool, facts, actionType: actionTypeOf({ ...event, tool }) };
}

/** What the daemon has in mind of one agent session. All of it follows from that session's receipts. */
export class Session {
  readonly id: string;
  /** How many receipts the session has. */
  count = 0;
  lastSequence = 0;
  readonly #open = new Map<string, OpenCall>();
  readonly #ended: Set<string>;

  constructor(id: string, endedCalls: string[] = []) {
    this.id = id;
    this.#ended = new Set(endedCalls);
  }

  /** The receipts that an event calls for: none for a call that has its ending, and several for a session's end. */
  resolve(event: Prepared): Prepared[] {
    const { callId = "", role } = event;
    if (role === "session-end") return [...this.#closeAll(event), event];
    if (role !== "late-end" && role !== "background-end") return [event];
    const open = this.#open.get(callId);
    if (role === "background-end") return open ? [endingOf(callId, open, event)] : [];
    return open?.background || this.#ended.has(callId) ? [] : [event];
  }

  apply(receipt: Receipt): void {
    const { runtime } = receipt.issuer;
    const { correlation_id: callId, outcome } = receipt.credentialSubject;
    this.count = runtime.session_count ?? this.count;
    this.lastSequence = sequenceOf(receipt);
    if (callId === undefined || (runtime.channel !== "claude-code" && runtime.channel !== "transcript")) return;

    if (outcome.status !== "pending" || runtime.ending) {
      this.#open.delete(callId);
      dropOldest(this.#ended.add(callId));
    } else if (!this.#ended.has(callId)) {
      const { tool_name: tool, agent_id: agentId, agent_type: agentType, background = false } = runtime;
      dropOldest(this.#open.set(callId, { tool, agentId, agentType, background }));
    }
  }

  #closeAll({ channel, name, sessionId, actionType }: Prepared): Prepared[] {
    const closing: Prepared = { role: "late-end", channel, name, sessionId, actionType, ...UNOBSERVED };
    return [...this.#open].map(([callId, call]) => endingOf(callId, call, closing));
  }
}
