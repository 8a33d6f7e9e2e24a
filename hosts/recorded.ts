// What a stored receipt says in the model's words, whichever release signed it. No I/O, so that a browser can run it.

import { isObject } from "../receipt/json.ts";
import { type ActionKind, type Entry, type Receipt, type Role, type Runtime, sequenceOf } from "../receipt/types.ts";
import { textAt } from "./arguments.ts";
import { actionsInFormat1, FORMAT_1_AGENT, roleInFormat1 } from "./claude-code/format-1.ts";
import type { Action } from "./model.ts";

export { FORMAT_1_PATHS } from "./claude-code/format-1.ts";

/** The channels that are no agent's. */
export const OWN_CHANNELS: readonly string[] = ["mcp", "sdk", "transcript", "workspace", "daemon"];

/** The sequences of the first receipt of its call, and of the prompt that began its turn. */
export interface Position {
  call?: number;
  turn?: number;
}

/** `isLeftOut`: its details, if it has any, were not erased. A file of evidence came without them. */
export type PlacedEntry = Entry & Position & { isLeftOut?: boolean };

export const isFormat1 = (receipt: Receipt): boolean => receipt.issuer.runtime.role === undefined;

export function roleOf(receipt: Receipt): Role {
  return receipt.issuer.runtime.role ?? roleInFormat1(receipt);
}

/** The id of the agent that a receipt is about, if it names one. */
export function agentOf({ channel, agent, missed }: Runtime): string | undefined {
  if (channel === "transcript") return agent ?? FORMAT_1_AGENT;
  const source = missed?.channel ?? channel;
  return OWN_CHANNELS.includes(source) || source === "unknown" ? undefined : source;
}

export function kindsOf(receipt: Receipt): ActionKind[] {
  const { runtime } = receipt.issuer;
  return isFormat1(receipt) ? actionsInFormat1(runtime).map(({ kind }) => kind) : (runtime.actions ?? []);
}

/** None where the details are erased or sealed. */
export function actionsOf({ receipt, details }: Entry): Action[] {
  const input = details?.input;
  if (isFormat1(receipt)) return input === undefined ? [] : actionsInFormat1(receipt.issuer.runtime, input);
  const kinds = input === undefined ? [] : kindsOf(receipt);
  // The daemon wrote them, and the receipt's digest of the details vouches for that.
  const kept = (details?.actions ?? kinds.map((kind) => ({ kind }))) as Action[];
  const command = isObject(input) ? textAt(input, "command") : undefined;
  return kept.map((action) => (action.kind === "shell" ? { command, ...action } : action));
}

/** Says where each receipt of a chain stands. Give it all of a session's, in order, since format 1 did not sign that. */
export class Positions {
  readonly #calls = new Map<string, { position: Position; hasEnded: boolean }>();
  /** Each session's prompts, by time. */
  readonly #turns = new Map<string | undefined, { sequence: number; time: string }[]>();

  of(receipt: Receipt): Position {
    const { runtime, session_id: session } = receipt.issuer;
    if (!isFormat1(receipt)) return { call: runtime.call, turn: runtime.turn };
    const role = roleOf(receipt);
    const [sequence, time] = [sequenceOf(receipt), receipt.credentialSubject.action.timestamp];
    const turns = this.#turns.get(session) ?? [];
    // What was missed, or read from a transcript, is later in the chain than in time.
    const isLate = runtime.channel === "transcript" || runtime.missed !== undefined;
    const at = isLate ? turns.findLastIndex((turn) => turn.time <= time) : turns.length - 1;
    if (role !== "prompt") return this.#inCall(receipt, role, turns[at]?.sequence);
    turns.splice(at + 1, 0, { sequence, time });
    this.#turns.set(session, turns);
    return this.#inCall(receipt, role, sequence);
  }

  /** A start after an ending with the same id is another call. The proxy's may merely be late. */
  #inCall(receipt: Receipt, role: Role, turn: number | undefined): Position {
    const { runtime, session_id: session } = receipt.issuer;
    const id = receipt.credentialSubject.correlation_id;
    if (id === undefined) return { call: role === "start" || role === "end" ? sequenceOf(receipt) : undefined, turn };
    const key = JSON.stringify([session, id]);
    let known = this.#calls.get(key);
    if (!known || (known.hasEnded && role === "start" && runtime.channel !== "mcp")) {
      known = { position: { call: sequenceOf(receipt), turn }, hasEnded: false };
      this.#calls.set(key, known);
    }
    known.hasEnded ||= role === "end" && runtime.channel !== "mcp";
    return known.position;
  }
}
