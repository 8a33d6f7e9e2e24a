import { isDeepStrictEqual } from "node:util";
import { log, logFault } from "../../common/log.ts";
import type { Event } from "../../hosts/model.ts";
import { ownEvent } from "../chain/own-event.ts";
import type { Daemon, Feature } from "../feature.ts";

/** Records each change of `config.toml`, and each broken one. The values stay out: a pattern may spell a secret. */
export function configChanges({ config, pipeline }: Pick<Daemon, "config" | "pipeline">): Feature {
  const record = (rest: Partial<Event>): void => {
    pipeline.record(ownEvent("policy-change", rest)).catch((error) => logFault("Recording a change of policy", error));
  };
  config.on("change", (previous) => {
    const before = new Map(Object.entries(previous));
    const changed = Object.entries(config.current).filter(([name, now]) => !isDeepStrictEqual(now, before.get(name)));
    if (changed.length > 0) record({ context: { sections: changed.map(([name]) => name) } });
  });
  config.on("broken", (problem) => {
    log("config.toml is broken, and the last good one stays in force. `receipts daemon status` says why.");
    record({ status: "failure", error: problem });
  });
  config.refresh();
  return { close: () => config.saved() };
}
