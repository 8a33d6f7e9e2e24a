import { agentOf, kindsOf, type Position, roleOf } from "../hosts/recorded.ts";
import { type Receipt, sequenceOf } from "../receipt/types.ts";
import type { SqlValue } from "./database.ts";

interface Fact {
  type: "TEXT" | "INTEGER";
  of: (receipt: Receipt, position: Position) => SqlValue | undefined;
}

/**
 * The columns of the narrow table that views filter and count by. Each follows from the signed receipts alone, and
 * `verify --full` works each out again. To change one is to change the store's format.
 */
export const FACTS = {
  /** Milliseconds since 1970. */
  time: { type: "INTEGER", of: ({ credentialSubject }) => Date.parse(credentialSubject.action.timestamp) },
  /** Enough of the action's id to tell which receipts to read for it. */
  action_end: { type: "TEXT", of: ({ credentialSubject }) => credentialSubject.action.id.slice(-8) },
  session: { type: "TEXT", of: ({ issuer }) => issuer.session_id },
  turn: { type: "INTEGER", of: (_, { turn }) => turn },
  call: { type: "INTEGER", of: (_, { call }) => call },
  /** 1 on a call's first receipt, so that calls can be counted from an index. */
  opens: { type: "INTEGER", of: (receipt, { call }) => Number(call === sequenceOf(receipt)) },
  /** The host's id for the call. */
  call_id: { type: "TEXT", of: ({ credentialSubject }) => credentialSubject.correlation_id },
  role: { type: "TEXT", of: roleOf },
  /** The kinds of action, and further down the classes of egress, joined by commas. */
  kinds: { type: "TEXT", of: (receipt) => kindsOf(receipt).join() || undefined },
  agent: { type: "TEXT", of: ({ issuer }) => agentOf(issuer.runtime) },
  channel: { type: "TEXT", of: ({ issuer }) => issuer.runtime.channel },
  event: { type: "TEXT", of: ({ issuer }) => issuer.runtime.event },
  tool: { type: "TEXT", of: ({ issuer }) => issuer.runtime.tool_name },
  status: { type: "TEXT", of: ({ credentialSubject }) => credentialSubject.outcome.status },
  ending: { type: "TEXT", of: ({ issuer }) => issuer.runtime.ending },
  egress: { type: "TEXT", of: ({ issuer }) => issuer.runtime.egress?.join() },
  decision: { type: "TEXT", of: ({ issuer }) => issuer.runtime.verdict?.decision },
  rule: { type: "TEXT", of: ({ issuer }) => issuer.runtime.verdict?.rule },
  secrets: { type: "INTEGER", of: ({ issuer }) => issuer.runtime.secrets },
  /** Of a look that found changes or commits: the first of the calls that may have made them. */
  made_by: {
    type: "INTEGER",
    of: ({ issuer: { runtime } }) =>
      (runtime.workspace?.files || runtime.workspace?.commits) && runtime.workspace.calls[0],
  },
  /** How many a look found. */
  commits: { type: "INTEGER", of: ({ issuer }) => issuer.runtime.workspace?.commits },
} satisfies Record<string, Fact>;

export const FACT_NAMES: readonly string[] = Object.keys(FACTS);
const ALL_FACTS: readonly Fact[] = Object.values(FACTS);

/** A receipt of this format signs its own position. */
export function factsOf(receipt: Receipt, position: Position = receipt.issuer.runtime): SqlValue[] {
  return ALL_FACTS.map((fact) => fact.of(receipt, position) ?? null);
}

/** That the row `row` of `facts` is one of these events, in the words of the index `facts_by_event`. */
export function isEvent(row: "" | "e." | "f.", channel: string, events: string[]): string {
  return `${row}event IN ('${events.join("', '")}') AND ${row}channel = '${channel}' AND ${row}call IS NULL AND ${row}tool IS NULL`;
}

export const isOwnEvent = (...events: string[]): string => isEvent("f.", "daemon", events);
export const IS_LOOK = isEvent("", "workspace", ["workspace"]);
