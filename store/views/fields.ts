// What calls can be filtered and counted by, in SQL, by the same rules as `fold`. A new kind of figure is a new row here.
// A call is the row `f` of `facts` of its first receipt, and `e` is any receipt of that call.
import { KEPT_DETAILS } from "../entries.ts";
import { isEvent } from "../facts.ts";
import { UNKNOWN } from "./filter.ts";

/** Receipts that an index finds without reading all. */
export interface Rare {
  has: string;
  access: string;
}

const BY_EVENT = "INDEXED BY facts_by_event";
const NOTABLE = "INDEXED BY facts_notable";

/** Rarest first. */
export const RARE = {
  newer: { has: "e.sequence > $after AND e.sequence < $before", access: "NOT INDEXED" },
  gap: { has: isEvent("e.", "daemon", ["gap"]), access: BY_EVENT },
  secret: { has: "e.secrets NOTNULL", access: "INDEXED BY facts_with_secrets" },
  warning: { has: "e.rule NOTNULL AND e.decision != 'pass'", access: NOTABLE },
  egress: { has: "e.egress NOTNULL", access: NOTABLE },
  ending: { has: "e.ending NOTNULL", access: NOTABLE },
  failure: { has: "e.status = 'failure'", access: NOTABLE },
} satisfies Record<string, Rare>;

const SAME_CALL = "FROM facts e INDEXED BY facts_by_call WHERE e.call = f.call";
const ofFirst = (sql: string): string => sql.replace(/\be\./g, "f.");

/** `value` of the call's earliest receipt that meets `has`. That is usually its first, which needs no lookup. */
function earliest(has: string, value: string): string {
  return `iif(${ofFirst(has)}, ${ofFirst(value)}, (SELECT ${value} ${SAME_CALL} AND ${has}))`;
}

export const anyReceipt = (has: string): string => `(${ofFirst(has)} OR EXISTS (SELECT 1 ${SAME_CALL} AND ${has}))`;

const signed = (path: string): string =>
  `(SELECT body ->> '$.issuer.runtime.${path}' FROM receipts WHERE sequence = e.sequence)`;
const kept = (path: string): string =>
  `(SELECT ${KEPT_DETAILS} -> '$.${path}' FROM details d WHERE sequence = e.sequence)`;

/** Each `gap` that a receipt makes up for, and that receipt's `call`, in the sessions that `sessions` selects. */
export const recoveriesIn = (sessions: string): string => `SELECT value AS gap, ifnull(call, sequence) AS call
  FROM facts INDEXED BY facts_by_session CROSS JOIN receipts USING (sequence), json_each(body, '$.issuer.runtime.recovers')
  WHERE channel = 'transcript' AND session IN (${sessions})`;
const RECOVERED = `SELECT gap FROM (${recoveriesIn(`SELECT e.session FROM facts e ${RARE.gap.access} WHERE ${RARE.gap.has}`)})`;

/** The rows `item` of the secrets that the receipt `e` had, or else one that is not known. */
export const EACH_SECRET = `json_each(ifnull(${kept("marks.secrets")}, '[{"fingerprint":"${UNKNOWN}"}]')) item`;

export interface Field {
  value: string;
  /** `value` is a JSON array, and a call has each of its members. */
  isList?: true;
  ignoresCase?: true;
  /** A call that has any value has such a receipt. */
  needs?: Rare;
}

export const FIELDS = {
  session: { value: "f.session" },
  agent: { value: earliest("e.agent NOTNULL", "e.agent") },
  tool: { value: earliest("e.tool NOTNULL", "e.tool"), ignoresCase: true },
  status: {
    value: `ifnull((SELECT e.status ${SAME_CALL} AND e.status != 'pending'
      ORDER BY e.channel != 'mcp' DESC, e.sequence DESC LIMIT 1), f.status)`,
  },
  gap: { value: `iif(f.sequence IN (${RECOVERED}), 'recovered', 'open')`, needs: RARE.gap },
  cause: { value: ofFirst(signed("missed.cause")), needs: RARE.gap },
  rule: { value: earliest(RARE.warning.has, "e.rule"), needs: RARE.warning },
  decision: { value: earliest(RARE.warning.has, "e.decision"), needs: RARE.warning },
  enforced: { value: earliest(RARE.warning.has, `NOT ${signed("verdict.shadow")}`), needs: RARE.warning },
  egress: {
    value: earliest(RARE.egress.has, `'["' || replace(e.egress, ',', '","') || '"]'`),
    isList: true,
    needs: RARE.egress,
  },
  host: {
    value: earliest(RARE.egress.has, `ifnull(${kept("hosts")}, '["${UNKNOWN}"]')`),
    isList: true,
    ignoresCase: true,
    needs: RARE.egress,
  },
} satisfies Record<string, Field>;

export type FieldName = keyof typeof FIELDS;
