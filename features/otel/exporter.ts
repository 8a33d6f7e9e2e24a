import { hostname } from "node:os";
import { type Resource, resourceFromAttributes } from "@opentelemetry/resources";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-base";
import { log } from "../../common/log.ts";
import type { OpenTelemetrySettings } from "../../daemon/config/destinations.ts";
import type { Daemon } from "../../daemon/feature.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { counted, shortened } from "../../receipt/text.ts";
import { callsEndedIn } from "../../store/queries/endings.ts";
import type { Cursor, Sender } from "../outbox/index.ts";
import { OTEL } from "./limits.ts";
import { exportSpans } from "./otlp.ts";
import { spanOf } from "./spans.ts";

const CONTENT_TOO_LARGE = 413;

/** Sends a span for each call that has ended since the cursor, and moves that on once the collector has them. */
export class SpanExporter implements Sender {
  readonly #daemon: Pick<Daemon, "chain" | "store">;
  readonly #settings: OpenTelemetrySettings;
  readonly #cursor: Cursor;
  readonly #resource: Resource;
  readonly #closing = new AbortController();
  #refusedSpans = 0;
  #lastRefusal: string | undefined;

  constructor(daemon: Pick<Daemon, "chain" | "store">, settings: OpenTelemetrySettings, cursor: Cursor) {
    this.#daemon = daemon;
    this.#settings = settings;
    this.#cursor = cursor;
    this.#resource = resourceFromAttributes({ "service.name": settings.service_name, "host.name": hostname() });
  }

  async deliver(): Promise<void> {
    const { chain, store } = this.#daemon;
    const end = chain.durableSize;
    while (this.#cursor.sequence < end) {
      const last = Math.min(end, this.#cursor.sequence + OTEL.batchReceipts);
      const ended = await callsEndedIn(store, this.#cursor.sequence, last);
      if (ended.length > 0)
        await this.#export(ended.map((call) => spanOf(call, this.#resource, this.#settings.details)));
      if (this.#closing.signal.aborted) return;
      this.#cursor.sequence = last;
      // At once, since after a crash all that lies past the saved cursor is sent a second time.
      if (ended.length > 0) await this.#cursor.save();
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
  }

  status(): JsonObject {
    return { exported: this.#cursor.sequence, refusedSpans: this.#refusedSpans, lastRefusal: this.#lastRefusal };
  }

  async #export(spans: ReadableSpan[]): Promise<void> {
    const refused = await exportSpans(this.#settings, spans, this.#closing.signal);
    if (refused.status === CONTENT_TOO_LARGE && spans.length > 1) {
      const half = Math.ceil(spans.length / 2);
      await this.#export(spans.slice(0, half));
      await this.#export(spans.slice(half));
    } else if (refused.spans > 0) {
      this.#refusedSpans += refused.spans;
      this.#lastRefusal = shortened(refused.reason || `status ${refused.status}`, OTEL.reasonLength);
      log(`The collector refused ${counted(refused.spans, "span")} for good, with status ${refused.status}.`);
    }
  }
}
