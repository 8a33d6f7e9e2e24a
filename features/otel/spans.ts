// A call as an `execute_tool` span of the OpenTelemetry conventions for generative AI.
import {
  type Attributes,
  type HrTime,
  SpanKind,
  type SpanStatus,
  SpanStatusCode,
  TraceFlags,
} from "@opentelemetry/api";
import type { Resource } from "@opentelemetry/resources";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-base";
import { VERSION } from "../../common/package.ts";
import { digestOf, signedText } from "../../receipt/digest.ts";
import { sha256 } from "../../receipt/primitives.ts";
import { shortened } from "../../receipt/text.ts";
import type { EndedCall } from "../../store/queries/endings.ts";
import { standingOf } from "../../store/views/describe.ts";
import type { Call } from "../../store/views/fold.ts";
import { OTEL } from "./limits.ts";

const SCOPE = { name: "tool-receipts", version: VERSION };

function hrTimeOf(milliseconds: number): HrTime {
  return [Math.floor(milliseconds / 1000), (milliseconds % 1000) * 1e6];
}

function attributesOf({ call, ending: { receipt } }: EndedCall, withDetails: boolean): Attributes {
  const { chain_id: chainId, sequence } = receipt.credentialSubject.chain;
  const input = withDetails && call.input !== undefined ? JSON.stringify(call.input) : undefined;
  const attributes: Attributes = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": call.tool_name,
    "gen_ai.tool.call.id": call.correlation_id,
    "gen_ai.tool.call.arguments": input && shortened(input, OTEL.textLength),
    "gen_ai.conversation.id": call.session_id,
    "gen_ai.agent.id": call.agent_id,
    "gen_ai.agent.name": call.agent_type,
    "error.type": call.status === "failure" ? (call.cause ?? "tool_error") : undefined,
    "tool_receipts.receipt.hash": digestOf(signedText(receipt)),
    "tool_receipts.receipt.sequence": sequence,
    "tool_receipts.chain.id": chainId,
    "tool_receipts.outcome": standingOf(call),
    "tool_receipts.channels": call.channels,
    "tool_receipts.egress": call.egress,
    "tool_receipts.verdict.decision": call.verdict?.decision,
    "tool_receipts.verdict.rule": call.verdict?.rule,
    "tool_receipts.verdict.shadow": call.verdict?.shadow,
  };
  return Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined));
}

function statusOf({ status, error }: Call, withDetails: boolean): SpanStatus {
  if (status !== "failure") return { code: SpanStatusCode.UNSET };
  return { code: SpanStatusCode.ERROR, message: withDetails && error ? shortened(error, OTEL.textLength) : undefined };
}

/** Its ids follow from the chain: a session is one trace, and a span that is sent twice is the same span. */
export function spanOf(ended: EndedCall, resource: Resource, withDetails: boolean): ReadableSpan {
  const { call, ending } = ended;
  const { chain_id: chainId } = ending.receipt.credentialSubject.chain;
  const context = {
    traceId: sha256(`${chainId} trace ${call.session_id}`).slice(0, 32),
    spanId: sha256(`${chainId} span ${call.sequence} ${call.time}`).slice(0, 16),
    traceFlags: TraceFlags.SAMPLED,
  };
  const start = Date.parse(call.time);
  // When a call ended unobserved is not known, so its span has no length.
  const end = Math.max(start, Date.parse(call.ended_at ?? call.time));
  return {
    name: `execute_tool ${call.tool_name}`,
    kind: SpanKind.INTERNAL,
    spanContext: () => context,
    startTime: hrTimeOf(start),
    endTime: hrTimeOf(end),
    duration: hrTimeOf(end - start),
    ended: true,
    status: statusOf(call, withDetails),
    attributes: attributesOf(ended, withDetails),
    resource,
    instrumentationScope: SCOPE,
    links: [],
    events: [],
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  };
}
