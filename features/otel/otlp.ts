// OTLP over HTTP. The official exporter hides a partial success and the pause that a collector asks for.
import { once } from "node:events";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-base";
import { VERSION } from "../../common/package.ts";
import { type OpenTelemetrySettings, readSettingFile, tlsOf } from "../../daemon/config/destinations.ts";
import { codeOf, messageOf } from "../../emitter-sdk/errors.ts";
import { RetryLater } from "../outbox/index.ts";
import { OTEL } from "./limits.ts";

/** What a collector has refused for good. `reason` may be its own text. */
export interface Refused {
  spans: number;
  status: number;
  reason?: string;
}

interface Reply {
  status: number;
  retryAfter: string | undefined;
  body: Buffer;
}

const RETRYABLE_STATUSES = [429, 502, 503, 504];
/** These fault the address or the credentials, not the spans. So the spans wait until that is mended. */
const SETTINGS_STATUSES = [401, 403, 404, 405, 407];

function headersIn(path: string | undefined): Record<string, string> {
  const lines = path === undefined ? [] : readSettingFile(path).split("\n");
  const headers = lines.flatMap((line, index) => {
    if (/^\s*(#|$)/.test(line)) return [];
    const [, name, value] = /^\s*([\w-]+)\s*[:=]([\t -~]*)$/.exec(line) ?? [];
    if (name === undefined || value === undefined) throw new Error(`${path}, line ${index + 1}: expected Name: value.`);
    return [[name, value.trim()]];
  });
  return Object.fromEntries(headers);
}

async function replyOf(response: IncomingMessage): Promise<Reply> {
  let body = Buffer.alloc(0);
  for await (const chunk of response) {
    body = Buffer.concat([body, chunk]);
    if (body.length > OTEL.replyBytes) break;
  }
  return { status: response.statusCode ?? 0, retryAfter: response.headers["retry-after"], body };
}

async function post(
  settings: OpenTelemetrySettings,
  body: Uint8Array | undefined,
  signal: AbortSignal,
): Promise<Reply> {
  const url = new URL(settings.endpoint);
  if (!url.pathname.endsWith("/v1/traces")) url.pathname = url.pathname.replace(/\/?$/, "/v1/traces");
  const headers = {
    "User-Agent": `tool-receipts/${VERSION}`,
    ...headersIn(settings.headers_file),
    "Content-Type": "application/x-protobuf",
  };
  const options = { method: "POST", headers, signal, ...tlsOf(settings) };
  const request = (url.protocol === "https:" ? httpsRequest : httpRequest)(url, options);
  const timer = setTimeout(() => request.destroy(new Error("no answer in time")), OTEL.timeoutMs);
  try {
    // A collector may answer and hang up while the body is still being written.
    const [response] = await once(request.on("error", () => {}).end(body), "response");
    return await replyOf(response);
  } catch (cause) {
    throw new Error(`The collector did not take the spans (${codeOf(cause) ?? messageOf(cause)}).`, { cause });
  } finally {
    clearTimeout(timer);
  }
}

/** `Retry-After` holds seconds, or a date. */
function pauseMsOf(retryAfter = ""): number {
  return (/^\d+(\.\d+)?$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now()) || 0;
}

function partialSuccessIn({ status, body }: Reply, sent: number): Refused {
  try {
    const { rejectedSpans = 0, errorMessage } = ProtobufTraceSerializer.deserializeResponse(body).partialSuccess ?? {};
    return { spans: Math.min(rejectedSpans, sent), status, reason: errorMessage };
  } catch {
    // The status has said that the spans were taken, whatever the body is.
    return { spans: 0, status };
  }
}

/** Sends one request. Rejects if the spans are to be sent again. */
export async function exportSpans(
  settings: OpenTelemetrySettings,
  spans: ReadableSpan[],
  signal: AbortSignal,
): Promise<Refused> {
  const reply = await post(settings, ProtobufTraceSerializer.serializeRequest(spans), signal);
  const { status } = reply;
  const problem = `The collector did not take the spans (status ${status}).`;
  if (status < 300) return partialSuccessIn(reply, spans.length);
  if (RETRYABLE_STATUSES.includes(status)) throw new RetryLater(problem, pauseMsOf(reply.retryAfter));
  if (status < 400 || SETTINGS_STATUSES.includes(status))
    throw new Error(`${problem} Check endpoint and headers_file.`);
  return { spans: spans.length, status };
}
