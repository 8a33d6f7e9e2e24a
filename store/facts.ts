import type { Receipt } from "../receipt/types.ts";
import type { SqlValue } from "./database.ts";

interface Fact {
  type: "TEXT" | "INTEGER";
  of: (receipt: Receipt) => SqlValue | undefined;
}

/**
 * The columns of the narrow table that views filter and count by. Each is a function of the signed
 * receipt alone, and `verify --full` works each out again. To change one is to change the store's format.
 */
export const FACTS = {
  /** Milliseconds since 1970. */
  time: { type: "INTEGER", of: ({ credentialSubject }) => Date.parse(credentialSubject.action.timestamp) },
  action_id: { type: "TEXT", of: ({ credentialSubject }) => credentialSubject.action.id },
  session: { type: "TEXT", of: ({ issuer }) => issuer.session_id },
  call: { type: "TEXT", of: ({ credentialSubject }) => credentialSubject.correlation_id },
  channel: { type: "TEXT", of: ({ issuer }) => issuer.runtime.channel },
  event: { type: "TEXT", of: ({ issuer }) => issuer.runtime.event },
  tool: { type: "TEXT", of: ({ issuer }) => issuer.runtime.tool_name },
  status: { type: "TEXT", of: ({ credentialSubject }) => credentialSubject.outcome.status },
  ending: { type: "TEXT", of: ({ issuer }) => issuer.runtime.ending },
  /** The classes, joined by commas. */
  egress: { type: "TEXT", of: ({ issuer }) => issuer.runtime.egress?.join() },
  decision: { type: "TEXT", of: ({ issuer }) => issuer.runtime.verdict?.decision },
  rule: { type: "TEXT", of: ({ issuer }) => issuer.runtime.verdict?.rule },
  secrets: { type: "INTEGER", of: ({ issuer }) => issuer.runtime.secrets },
} satisfies Record<string, Fact>;

/**
 * SQL for the one further column, `opens`: whether this row is the first receipt of a call. It follows from the
 * facts of earlier rows, so that calls can be counted without being folded. `verify --full` works it out again too.
 */
export function opensCall(row: string): string {
  return `iif(${row}.call IS NULL, ${row}.tool IS NOT NULL AND (${row}.event = 'call' OR ${row}.event GLOB '*ToolUse*'),
    NOT EXISTS (SELECT 1 FROM facts e WHERE e.session = ${row}.session AND e.call = ${row}.call AND e.sequence < ${row}.sequence))`;
}

export const FACT_NAMES: readonly string[] = Object.keys(FACTS);
const ALL_FACTS: readonly Fact[] = Object.values(FACTS);

export function factsOf(receipt: Receipt): SqlValue[] {
  return ALL_FACTS.map((fact) => fact.of(receipt) ?? null);
}
