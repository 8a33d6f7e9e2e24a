import { VERSION } from "../../common/package.ts";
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

export function control({ chain, config, features, stop }: Daemon): Feature {
  const startedAt = new Date().toISOString();
  return {
    requests: {
      async status(): Promise<DaemonStatus> {
        for (const feature of features) await feature.catchUp?.();
        const more: JsonObject = {};
        for (const feature of features) Object.assign(more, await feature.status?.());
        const [pid, uid, receipts] = [process.pid, process.getuid?.(), chain.durableSize];
        return { pid, uid, version: VERSION, startedAt, receipts, configProblem: config.problem, ...more };
      },
    },
    commands: {
      async stop() {
        setImmediate(stop);
        return { pid: process.pid };
      },
    },
  };
}
