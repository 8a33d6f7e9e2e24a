import { hostname } from "node:os";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { type Resource, resourceFromAttributes } from "@opentelemetry/resources";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-base";
import { log } from "../../common/log.ts";
import { type OpenTelemetrySettings, readSettingFile, tlsOf } from "../../daemon/config/destinations.ts";
import type { Daemon } from "../../daemon/feature.ts";
import { codeOf } from "../../emitter-sdk/errors.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { callsEndedIn } from "../../store/queries/endings.ts";
import type { Courier } from "../outbox/index.ts";
import type { Cursor } from "./cursor.ts";
import { OTEL } from "./limits.ts";
import { spanOf } from "./spans.ts";

/** The collector has refused these very spans, so sending them again would only hold up all later ones. */
const FINAL_STATUSES: unknown[] = [400, 413];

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

function exporterFor(settings: OpenTelemetrySettings): OTLPTraceExporter {
  const url = new URL(settings.endpoint);
  if (!url.pathname.endsWith("/v1/traces")) url.pathname = url.pathname.replace(/\/?$/, "/v1/traces");
  return new OTLPTraceExporter({
    url: url.href,
    headers: headersIn(settings.headers_file),
    timeoutMillis: OTEL.timeoutMs,
    httpAgentOptions: { keepAlive: true, ...tlsOf(settings) },
  });
}

/** Sends a span for each call that has ended since the cursor, and moves that on once the collector has them. */
export class SpanCourier implements Courier {
  readonly #daemon: Daemon;
  readonly #settings: OpenTelemetrySettings;
  readonly #cursor: Cursor;
  readonly #resource: Resource;
  #exporter: OTLPTraceExporter | undefined;
  #refused = 0;
  #isClosed = false;

  constructor(daemon: Daemon, settings: OpenTelemetrySettings, cursor: Cursor) {
    this.#daemon = daemon;
    this.#settings = settings;
    this.#cursor = cursor;
    this.#resource = resourceFromAttributes({ "service.name": settings.service_name, "host.name": hostname() });
  }

  async deliver(): Promise<void> {
    const { chain, store } = this.#daemon;
    const end = chain.durableSize;
    while (this.#cursor.sequence < end && !this.#isClosed) {
      const last = Math.min(end, this.#cursor.sequence + OTEL.batchReceipts);
      const ended = await callsEndedIn(store, this.#cursor.sequence, last);
      if (ended.length > 0)
        await this.#export(ended.map((call) => spanOf(call, this.#resource, this.#settings.details)));
      if (!this.#isClosed) await this.#cursor.moveTo(last);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#exporter?.shutdown().catch(() => {});
  }

  status(): JsonObject {
    return { exported: this.#cursor.sequence, refusedSpans: this.#refused };
  }

  async #export(spans: ReadableSpan[]): Promise<void> {
    const exporter = (this.#exporter ??= exporterFor(this.#settings));
    const result = await new Promise<{ code: number; error?: Error }>((resolve) => exporter.export(spans, resolve));
    if (result.code === 0) return;
    const status = result.error && "code" in result.error ? result.error.code : undefined;
    if (typeof status === "number" && FINAL_STATUSES.includes(status)) {
      this.#refused += spans.length;
      log(`The collector refused ${spans.length} spans with status ${status}. They are not sent again.`);
      return;
    }
    // The next attempt reads the headers and certificates afresh.
    this.#exporter = undefined;
    const reason = typeof status === "number" ? `status ${status}` : (codeOf(result.error) ?? result.error?.message);
    throw new Error(`The collector did not take the spans (${reason}).`);
  }
}
