// The reader of transcripts says what is due. The daemon signs only what the store bears out.
import type { Prepared } from "../../daemon/prepare/job.ts";
import { MASK_OPENING } from "../../daemon/redact/mask.ts";
import type { Database } from "../../store/database.ts";
import { type ReceiptDuring, type Referred, receiptsDuring, referredTo } from "../../store/queries/recovery.ts";

/** Each reader that finds an item due gives it this name. */
export function nameOf({ sessionId, role, callId = "", time, inTranscript }: Prepared): string {
  return `${time} ${role} ${inTranscript?.call ?? callId}\n${sessionId}`;
}

function nameOfRow({ session, role, call, callId, time }: ReceiptDuring): string {
  return `${new Date(time).toISOString()} ${role} ${call ?? callId ?? ""}\n${session}`;
}

/** The reader can't find the receipts that have a masked id, since it has the real one. */
function isMasked({ sessionId = "", callId = "" }: Prepared): boolean {
  return sessionId.includes(MASK_OPENING) || callId.includes(MASK_OPENING);
}

/** Those that were not signed, for another reader, after this one had looked. */
export async function stillDue(store: Database, events: Prepared[]): Promise<Prepared[]> {
  const timeOf = ({ time = "" }: Prepared): number => Date.parse(time);
  const after = Math.min(...events.map(({ inTranscript }) => inTranscript?.after ?? 0));
  const moments = [...new Set(events.map(timeOf))].map((time): [number, number] => [time, time]);
  const rows = await receiptsDuring(store, moments, after);
  const signed = new Set(rows.map(nameOfRow));
  const due = signed.size === 0 ? events : events.filter((event) => !signed.has(nameOf(event)));

  const recorded = new Set<Prepared>();
  for (const event of due.filter(isMasked)) {
    const during = await receiptsDuring(store, [[timeOf(event), event.inTranscript?.until ?? 0]], 0);
    const isSame = ({ session, callId, role }: ReceiptDuring): boolean =>
      session === event.sessionId && (event.callId === undefined ? role === event.role : callId === event.callId);
    if (during.some(isSame)) recorded.add(event);
  }
  return due.filter((event) => !recorded.has(event));
}

function isGapOf({ sessionId, callId = "" }: Prepared, { session, missed }: Referred): boolean {
  return session === sessionId && missed !== null && (missed.call_ids.length === 0 || missed.call_ids.includes(callId));
}

/** A call with no id is known by the fingerprint of its input, which the reader can't make. */
function isCallOf(event: Prepared, { session, opens, callId, input }: Referred): boolean {
  const isNamed = callId === null ? (input ?? event.inputKey) === (event.inputKey ?? input) : callId === event.callId;
  return session === event.sessionId && opens === 1 && isNamed;
}

export interface Placed {
  event: Prepared;
  /** The agent's side had given its call a receipt. */
  isKnown: boolean;
}

/** Gives each event its call and its gaps. One whose call is another's is left out. */
export async function placed(store: Database, events: Prepared[]): Promise<Placed[]> {
  const named = events.flatMap(({ inTranscript }) => [inTranscript?.call ?? [], inTranscript?.recovers ?? []].flat());
  const rows = new Map((named.length > 0 ? await referredTo(store, named) : []).map((row) => [row.sequence, row]));
  return events.flatMap((event) => {
    const { call, recovers = [] } = event.inTranscript ?? {};
    const first = call === undefined ? undefined : rows.get(call);
    if (call !== undefined && !(first && isCallOf(event, first))) return [];
    const gaps = recovers.flatMap((sequence) => rows.get(sequence) ?? []).filter((row) => isGapOf(event, row));
    event.call = call ?? "new";
    event.facts.recovers = gaps.length > 0 ? gaps.map(({ sequence }) => sequence) : undefined;
    // The agent can edit its transcript, so a prompt speaks for the user to the gate only if a hook is known to have missed it.
    if (event.role === "prompt" && gaps.length === 0) event.classification = undefined;
    // The transcript still has what the user had erased.
    if (first?.isErased) event.details = event.content = undefined;
    return [{ event, isKnown: first?.isAgents === 1 }];
  });
}
