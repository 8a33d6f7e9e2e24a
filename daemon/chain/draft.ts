import { randomUUID } from "node:crypto";
import { digestOf } from "../../receipt/digest.ts";
import { blankRuntime, type Draft } from "../../receipt/issue.ts";
import type { Origin } from "../feature.ts";
import type { Prepared } from "../prepare/prepare.ts";

const OWN_UID = process.getuid?.() ?? 0;

/** `details` is the canonical text that will be stored beside the receipt. */
export function draftOf(event: Prepared, origin: Origin, sessionCount?: number, details?: string): Draft {
  return {
    receiptId: randomUUID(),
    actionId: origin.id ?? randomUUID(),
    actionType: event.actionType,
    time: event.time,
    status: event.status,
    principal: `urn:tool-receipts:uid:${origin.peer?.uid ?? OWN_UID}`,
    runtime: Object.assign(blankRuntime(), event.facts, {
      channel: event.channel,
      details_hash: details === undefined ? undefined : digestOf(details),
      event: event.name,
      session_count: sessionCount,
      tool_name: event.tool,
    }),
    sessionId: event.sessionId,
    callId: event.callId,
    model: event.model,
    peer: origin.peer,
    parametersHash: event.parametersHash,
    responseHash: event.responseHash,
    promptHash: event.promptHash,
    keyRotation: event.keyRotation,
  };
}
