// What the chain holds of the calls, prompts and replies that a transcript has.
import type { Json } from "../../receipt/json.ts";
import type { Missed, Role, Status } from "../../receipt/types.ts";
import type { Database } from "../database.ts";
import { KEPT_DETAILS } from "../entries.ts";
import { isOwnEvent } from "../facts.ts";

const IS_GAP = `(${isOwnEvent("gap")})`;
const PAGE_ROWS = 4096;

const inReceipt = (path: string): string => `(SELECT body -> '$.${path}' FROM receipts WHERE sequence = f.sequence)`;
const MISSED = `json(iif(${IS_GAP}, ${inReceipt("issuer.runtime.missed")}, NULL))`;
const IS_ERASED = `(d.body IS NOT NULL AND ${KEPT_DETAILS} IS NULL)`;

/** The driver takes far longer over rows and columns than over one JSON text. */
async function listOf<Row>(
  database: Database,
  object: string,
  from: string,
  parameters: (string | number)[],
): Promise<Row[]> {
  const sql = `SELECT json_group_array(json(row)) AS list FROM (SELECT json_object(${object}) AS row FROM ${from})`;
  return JSON.parse((await database.first<{ list: string }>(sql, parameters))?.list ?? "[]");
}

/** What the details of a first receipt tell of its content. */
export interface Likeness {
  /** A call's kept arguments. */
  input: Json;
  /** Of a prompt in which nothing was redacted. */
  prompt?: { salt: string; digest: string } | null;
}

export interface SessionRow extends Likeness {
  sequence: number;
  call: number | null;
  callId: string | null;
  time: number;
  role: Role;
  channel: string;
  tool: string | null;
  status: Status;
  ending: string | null;
  /** A hook reported it, or it was read from a transcript. */
  isAgents: 0 | 1;
  isErased: 0 | 1;
  missed: Missed | null;
  recovers: number[] | null;
}

const HAS_SALT = `role = 'prompt' AND secrets IS NULL AND ${KEPT_DETAILS} ->> '$.sealed' IS NULL AND ${KEPT_DETAILS} IS NOT NULL`;
const SESSION_ROW = `'sequence', f.sequence, 'call', call, 'callId', call_id, 'time', time, 'role', role, 'channel', channel,
  'tool', tool, 'status', status, 'ending', ending, 'isAgents', agent IS NOT NULL, 'isErased', ${IS_ERASED},
  'input', json(iif(opens, ${KEPT_DETAILS} -> '$.input', NULL)), 'missed', ${MISSED},
  'prompt', json(iif(${HAS_SALT}, json_object('salt', d.body ->> '$.salt',
    'digest', json(${inReceipt("credentialSubject.intent.conversation_hash")})), NULL)),
  'recovers', json(iif(?5 AND channel = 'transcript', ${inReceipt("issuer.runtime.recovers")}, NULL))`;

/** A session's calls, prompts, turns' ends and gaps past a sequence, oldest first, and the session's `last` sequence. */
export async function sessionRowsAfter(
  database: Database,
  session: string,
  after: number,
  withImported: boolean,
): Promise<{ pages: AsyncIterable<SessionRow[]>; last: number }> {
  const extent = `SELECT ifnull(max(sequence), ?2) AS last, ifnull(max(?3 OR channel != 'transcript'), 0) AS hasRows,
    ifnull(max(${IS_GAP}), 0) AS hasGaps FROM facts f INDEXED BY facts_by_session WHERE session = ?1 AND sequence > ?2`;
  type Extent = Record<"hasGaps" | "hasRows" | "last", number>;
  const {
    last = after,
    hasRows,
    hasGaps = 0,
  } = (await database.first<Extent>(extent, [session, after, Number(withImported)])) ?? {};
  const from = `facts f INDEXED BY facts_by_session LEFT JOIN details d USING (sequence)
    WHERE session = ?1 AND f.sequence > ?2 AND f.sequence <= ?3 AND (?4 OR channel != 'transcript')
      AND (call IS NOT NULL OR (role IN ('prompt', 'turn-end') AND agent IS NOT NULL) OR ${IS_GAP})
    ORDER BY f.sequence LIMIT ${PAGE_ROWS}`;
  async function* pages(): AsyncGenerator<SessionRow[]> {
    for (let past = hasRows ? after : undefined; past !== undefined; ) {
      const rows: SessionRow[] = await listOf(database, SESSION_ROW, from, [
        session,
        past,
        last,
        Number(withImported),
        hasGaps,
      ]);
      yield rows;
      past = rows[PAGE_ROWS - 1]?.sequence;
    }
  }
  return { pages: pages(), last };
}

const DURING = `json_each(?1) span CROSS JOIN facts f INDEXED BY facts_by_time`;
const IN_SPAN = "time BETWEEN span.value ->> 0 AND span.value ->> 1 AND agent IS NOT NULL";

/** The receipts up to `last` that have these ids in any other session, within spans of time that must not overlap. */
export function callsOfOthers(
  database: Database,
  session: string,
  spans: [number, number][],
  last: number,
  ids: string[],
): Promise<(Likeness & Pick<SessionRow, "callId" | "time" | "tool">)[]> {
  const object = `'callId', call_id, 'tool', tool, 'time', time, 'input', ${KEPT_DETAILS} -> '$.input'`;
  const from = `${DURING} LEFT JOIN details d USING (sequence)
    WHERE ${IN_SPAN} AND f.sequence <= ?2 AND session != ?3 AND call_id IN (SELECT value FROM json_each(?4))`;
  return listOf(database, object, from, [JSON.stringify(spans), last, session, JSON.stringify(ids)]);
}

/** `call` is null on a call's first receipt. */
export type ReceiptDuring = Pick<SessionRow, "call" | "callId" | "role" | "time"> & { session: string };

/** Agents' receipts past a sequence, within these spans of time. */
export function receiptsDuring(database: Database, spans: [number, number][], after: number): Promise<ReceiptDuring[]> {
  const object = "'session', session, 'role', role, 'call', iif(opens, NULL, call), 'callId', call_id, 'time', time";
  return listOf(database, object, `${DURING} WHERE ${IN_SPAN} AND sequence > ?2`, [JSON.stringify(spans), after]);
}

/** A receipt that a reader has named, as a call's first or as a gap. */
export interface Referred extends Pick<SessionRow, "callId" | "missed" | "sequence"> {
  session: string | null;
  opens: 0 | 1;
  /** The fingerprint of its input. */
  input: string | null;
  /** Each says whether that is true of any receipt of its call. */
  isAgents: 0 | 1 | null;
  isErased: 0 | 1 | null;
}

export function referredTo(database: Database, sequences: number[]): Promise<Referred[]> {
  const ofCall = (value: string): string =>
    `(SELECT max(${value}) FROM facts e LEFT JOIN details d USING (sequence) WHERE e.call = f.call)`;
  const object = `'sequence', f.sequence, 'session', session, 'opens', opens, 'callId', call_id, 'missed', ${MISSED},
    'input', ${KEPT_DETAILS} ->> '$.marks.input', 'isAgents', ${ofCall("e.agent IS NOT NULL")}, 'isErased', ${ofCall(IS_ERASED)}`;
  const from = "facts f LEFT JOIN details d USING (sequence) WHERE f.sequence IN (SELECT value FROM json_each(?))";
  return listOf(database, object, from, [JSON.stringify(sequences)]);
}

export async function sessionsWithGapsAfter(database: Database, sequence: number): Promise<string[]> {
  const sql = `SELECT DISTINCT session FROM facts f INDEXED BY facts_by_event WHERE ${IS_GAP} AND sequence > ?`;
  return (await database.all<{ session: string }>(sql, [sequence])).map((row) => row.session);
}
