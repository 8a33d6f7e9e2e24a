import { setTimeout as sleep } from "node:timers/promises";
import { VERSION } from "../../common/package.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { parsePayload } from "../../hosts/payload.ts";
import type { JsonObject } from "../../receipt/json.ts";
import type { Daemon, Feature } from "../feature.ts";

/** The reply to `status`. Features add members of their own. */
export interface DaemonStatus extends JsonObject {
  pid: number;
  uid?: number;
  version: string;
  startedAt: string;
  receipts: number;
  configProblem?: string;
}

export function control(
  { chain, config, recording, catchUp, stop }: Pick<Daemon, "chain" | "config" | "recording" | "catchUp" | "stop">,
  features: readonly Pick<Feature, "status">[],
): Feature {
  const startedAt = new Date().toISOString();
  return {
    requests: {
      /** `keep`: the asker counts on this daemon, so whoever started it for a moment must leave it running. */
      async status({ payload }): Promise<DaemonStatus> {
        recording.isInUse ||= parsePayload(payload).keep === true;
        await Promise.race([catchUp(), sleep(LIMITS.statusWaitMs, undefined, { ref: false })]);
        const more: JsonObject = { policyMode: config.current.policy.mode };
        for (const feature of features) Object.assign(more, await feature.status?.());
        const [pid, uid, receipts] = [process.pid, process.getuid?.(), chain.durableSize];
        return { pid, uid, version: VERSION, startedAt, receipts, configProblem: config.problem, ...more };
      },
    },
    commands: {
      async stop({ payload }) {
        if (recording.isInUse && parsePayload(payload).unlessInUse === true) return {};
        setImmediate(stop);
        return { pid: process.pid };
      },
    },
  };
}
