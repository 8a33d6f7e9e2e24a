// The SQL of a filter. Lists and figures are both made from it, so they can't disagree.
import type { Database, SqlValue } from "../database.ts";
import { anyReceipt, EACH_SECRET, FIELDS, type Field, RARE, type Rare } from "./fields.ts";
import type { Filter } from "./filter.ts";

/** Up to so many sessions, their own index is the quickest way to their receipts. */
const FEW_SESSIONS = 100;
/** A clock that was set back can date a call's ending before its start. */
const CLOCK_SLACK_MS = 86_400_000;
/** In percent of the chain's length. */
const SAMPLED_PLACES = "[5,15,25,35,45,55,65,75,85,95]";
const IN_SESSIONS = "session IN (SELECT value FROM json_each($session))";

/** The fields that a filter gives a value for, by name. */
function fieldsOf(filter: Filter): [string, Field][] {
  const given = new Map<string, unknown>(Object.entries(filter));
  return Object.entries<Field>(FIELDS).filter(([name]) => given.get(name) !== undefined);
}

/** The kinds of receipt that each of the filter's calls has, rarest first. */
function needsOf(filter: Filter): Rare[] {
  const needed = new Set([
    ...fieldsOf(filter).map(([, field]) => field.needs),
    filter.after !== undefined && RARE.newer,
    filter.secret !== undefined && RARE.secret,
    filter.warned && RARE.warning,
    filter.status === "unobserved" && RARE.ending,
    filter.status === "failure" && RARE.failure,
  ]);
  return Object.values(RARE).filter((rare) => needed.has(rare));
}

function testOf(filter: Filter, name: string, { value, isList, ignoresCase }: Field): string | false {
  if (name === "session") return `f.${IN_SESSIONS}`;
  if (name === "status") return `${value} = iif($status = 'unobserved', 'pending', $status)`;
  if ((name === "egress" || name === "gap") && filter[name] === "any") return false;
  const isWanted = `= $${name}${ignoresCase ? " COLLATE NOCASE" : ""}`;
  return isList ? `EXISTS (SELECT 1 FROM json_each(${value}) WHERE value ${isWanted})` : `${value} ${isWanted}`;
}

/** That the receipt `f` is of the filter's period. Empty for all time. */
export function inPeriod({ since, until }: Filter): string {
  return [since !== undefined && "f.time >= $since", until !== undefined && "f.time < $until"]
    .filter(Boolean)
    .join(" AND ");
}

/** That `f` is a call which the filter selects. `needs` may leave out what `f` is known to have. */
export function conditionOf(filter: Filter, needs = needsOf(filter)): string {
  const { before, calls, event, channel, status, secret = "any" } = filter;
  const conditions = [
    calls || (status !== undefined && event === undefined) ? "f.opens" : "(f.opens OR f.call ISNULL)",
    inPeriod(filter),
    before !== undefined && "f.sequence < $before",
    ...needs.map(({ has }) => anyReceipt(has)),
    ...fieldsOf(filter).map(([name, field]) => testOf(filter, name, field)),
    event !== undefined && anyReceipt("e.event = $event COLLATE NOCASE"),
    channel !== undefined && anyReceipt("e.channel = $channel"),
    secret !== "any" &&
      anyReceipt(
        `${RARE.secret.has} AND EXISTS (SELECT 1 FROM ${EACH_SECRET} WHERE instr(value ->> 'fingerprint', $secret) = 1)`,
      ),
  ];
  return conditions.filter(Boolean).join(" AND ");
}

const hasFewSessions = ({ session }: Filter): boolean =>
  session !== undefined && [session].flat().length <= FEW_SESSIONS;

/** What is selected, as the parts of a query that follow FROM and WHERE. */
export interface Selection {
  from: string;
  where: string;
}

/** The rare receipts `e`, as far as they can be of the filter's calls. */
export function receiptsWith({ has, access }: Rare, filter: Filter): Selection {
  const recent = filter.since === undefined ? "" : ` AND e.time >= $since - ${CLOCK_SLACK_MS}`;
  return hasFewSessions(filter)
    ? { from: "facts e INDEXED BY facts_by_session", where: `e.${IN_SESSIONS} AND ${has}` }
    : { from: `facts e ${access}`, where: has + recent };
}

/** Whether the filter's calls can be found without going through all of a period. */
export const isNarrow = (filter: Filter): boolean => hasFewSessions(filter) || needsOf(filter).length > 0;

/** One row `f` for each call. */
export function selectionOf(filter: Filter): Selection {
  const [rarest, ...others] = needsOf(filter);
  if (!rarest) {
    const index = hasFewSessions(filter) ? "facts_by_session" : "facts_by_time";
    return { from: `facts f INDEXED BY ${index}`, where: conditionOf(filter) };
  }
  const { from, where } = receiptsWith(rarest, filter);
  // The index has the classes, which spares a lookup for each receipt of another.
  const ofClass = rarest === RARE.egress && (filter.egress ?? "any") !== "any" ? " AND instr(e.egress, $egress)" : "";
  const found = `f.sequence IN (SELECT ifnull(e.call, e.sequence) FROM ${from} WHERE ${where}${ofClass})`;
  return { from: "facts f NOT INDEXED", where: `${found} AND ${conditionOf(filter, others)}` };
}

/** Whether the filter's period has over half of the store, by a sample. An index by time is then only a detour. */
export async function isOfMostReceipts(database: Database, filter: Filter): Promise<boolean> {
  if (inPeriod(filter) === "") return true;
  const sql = `SELECT avg(${inPeriod(filter)}) > 0.5 AS most FROM json_each($places)
    CROSS JOIN facts f ON f.sequence = (SELECT max(sequence) FROM facts) * value / 100`;
  return (await select<{ most: number | null }>(database, sql, filter, { places: SAMPLED_PLACES }))[0]?.most === 1;
}

/** `selectionOf`, for a query that reads each call's row and needs no order. */
export async function unorderedSelectionOf(database: Database, filter: Filter): Promise<Selection> {
  const readsAll = !isNarrow(filter) && (await isOfMostReceipts(database, filter));
  return readsAll ? { from: "facts f NOT INDEXED", where: conditionOf(filter) } : selectionOf(filter);
}

/** A pattern for whatever has this text. GLOB finds it sooner than `instr` does. */
export const globFor = (text: string): string => `*${text.replace(/[*?[]/g, "[$&]")}*`;

/** Runs a query that is made of the parts above. `more` are the values of its own parameters. */
export function select<Row>(
  database: Database,
  sql: string,
  filter: Filter,
  more: Record<string, SqlValue> = {},
): Promise<Row[]> {
  const { session, before = Number.MAX_SAFE_INTEGER } = filter;
  const values = Object.entries({ ...filter, before, session: JSON.stringify([session].flat()), ...more });
  const used = new Set(sql.match(/\$\w+/g));
  const parameters = values.flatMap(([name, value]) => (used.has(`$${name}`) ? [[`$${name}`, value]] : []));
  return database.all(sql, Object.fromEntries(parameters));
}
