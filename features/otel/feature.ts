import { join } from "node:path";
import { logFault } from "../../common/log.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { Outbox } from "../outbox/index.ts";
import { Cursor } from "./cursor.ts";

const load = (): Promise<typeof import("./exporter.ts")> => import("./exporter.ts");

export async function opentelemetry(daemon: Daemon): Promise<Feature> {
  const { chain, config, paths } = daemon;
  const cursor = new Cursor(join(paths.private, "opentelemetry.cursor"));
  const follow = async (): Promise<void> => {
    try {
      if (config.current.opentelemetry) await cursor.begin(chain.durableSize);
      else cursor.end();
    } catch (error) {
      logFault("Keeping the place of the OpenTelemetry export", error);
    }
  };
  await follow();
  config.on("change", (previous) => {
    if (!previous.opentelemetry !== !config.current.opentelemetry) void follow();
  });
  return new Outbox(daemon, {
    section: "opentelemetry",
    settingsOf: ({ opentelemetry: settings }) => settings,
    open: async (settings) => new (await load()).SpanCourier(daemon, settings, cursor),
  }).feature;
}
