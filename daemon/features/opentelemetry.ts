import { join } from "node:path";
import type { Daemon, Feature } from "../feature.ts";
import { logFault } from "../log.ts";
import { Cursor } from "../otel/cursor.ts";
import { Outbox } from "../outbox.ts";

const load = (): Promise<typeof import("../otel/exporter.ts")> => import("../otel/exporter.ts");

export function opentelemetry(daemon: Daemon): Feature {
  const { chain, config, paths } = daemon;
  const cursor = new Cursor(join(paths.private, "opentelemetry.cursor"));
  const follow = (): void => {
    try {
      if (config.current.opentelemetry) cursor.begin(chain.durableSize);
      else cursor.end();
    } catch (error) {
      logFault("Keeping the place of the OpenTelemetry export", error);
    }
  };
  follow();
  config.on("change", (previous) => {
    if (!previous.opentelemetry !== !config.current.opentelemetry) follow();
  });
  return new Outbox(daemon, {
    section: "opentelemetry",
    settingsOf: ({ opentelemetry: settings }) => settings,
    open: async (settings) => new (await load()).SpanCourier(daemon, settings, cursor),
  }).feature;
}
