// What setup and `doctor` send through a hook. It is no agent's work, and so in no session.
import type { Event } from "./model.ts";
import { parsePayload } from "./payload.ts";

const CHECK = "ReceiptsCheck";
const CHECK_BYTES = 128;

export const checkPayload = (sender: string): string =>
  JSON.stringify({ session_id: `receipts-${sender}`, hook_event_name: CHECK });

/** `undefined` for any other payload. */
export function checkEvent(channel: string, payload: Buffer): Event | undefined {
  const values = payload.length < CHECK_BYTES && payload.includes(CHECK) ? Object.values(parsePayload(payload)) : [];
  const isCheck = values.length === 2 && values.includes(CHECK);
  return isCheck ? { role: "other", channel, name: CHECK, status: "success" } : undefined;
}
