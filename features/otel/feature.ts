import type { Daemon, Feature } from "../../daemon/feature.ts";
import { Outbox, type OutboxDaemon } from "../outbox/index.ts";

export async function opentelemetry(daemon: OutboxDaemon & Pick<Daemon, "store">): Promise<Feature> {
  const outbox = await Outbox.start(daemon, {
    section: "opentelemetry",
    getsHistory: false,
    async open(settings, cursor) {
      const { SpanExporter } = await import("./exporter.ts");
      return new SpanExporter(daemon, settings, cursor);
    },
  });
  return outbox.feature;
}
