import { randomUUID } from "node:crypto";
import type { SerialQueue } from "../../common/serial-queue.ts";
import { digestOf } from "../../receipt/digest.ts";
import { blankRuntime, type Draft } from "../../receipt/issue.ts";
import type { LayerTexts } from "../../receipt/layers.ts";
import { riskToSign } from "../../receipt/taxonomy.ts";
import type { PeerCredential } from "../../receipt/types.ts";
import type { Prepared } from "../prepare/job.ts";

/** Who asked for a receipt. */
export interface Origin {
  /** A UUID, which becomes the `action.id` of the request's receipts. Default: a new one. */
  id?: string;
  peer?: PeerCredential;
  /** Events of one queue are signed in the order that they came. */
  queue?: SerialQueue;
}

const OWN_UID = process.getuid?.() ?? 0;

export function draftOf(
  event: Prepared,
  origin: Origin,
  sessionCount: number | undefined,
  { details, content }: LayerTexts,
): Draft {
  return {
    receiptId: randomUUID(),
    actionId: origin.id ?? randomUUID(),
    actionType: event.actionType,
    risk: riskToSign(event.actionType, event.facts),
    time: event.time,
    status: event.status,
    principal: `urn:tool-receipts:uid:${origin.peer?.uid ?? OWN_UID}`,
    runtime: Object.assign(blankRuntime(), event.facts, {
      channel: event.channel,
      content_hash: content ? digestOf(content) : undefined,
      details_hash: details ? digestOf(details) : undefined,
      event: event.name,
      role: event.role,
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
