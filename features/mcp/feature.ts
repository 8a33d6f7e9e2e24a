import { SerialQueue } from "../../common/serial-queue.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { stopOf } from "../../daemon/gate/gate.ts";
import type { Stopped } from "../../emitter-sdk/mcp-report.ts";
import { parsePayload } from "../../hosts/payload.ts";
import { ChangedTools } from "./changed-tools.ts";
import { NamedCalls } from "./named-calls.ts";
import { Pins } from "./pins.ts";

type Parts = Pick<Daemon, "config" | "pipeline" | "preparer" | "recording" | "store">;

/** Records what MCP proxies report. */
export async function mcp({ config, pipeline, preparer, recording, store }: Parts): Promise<Feature> {
  const tools = new ChangedTools(await Pins.read(store), pipeline);
  const calls = await NamedCalls.read(store);

  return {
    requests: {
      async mcp(request): Promise<Stopped | undefined> {
        const [recorded] = await recording.record(request);
        const stop = recorded && stopOf(recorded.receipt, config.current.policy);
        // A call that a hook has judged is here because the user let it through, or nothing stopped it.
        return stop && !calls.wasJudged(recorded.event) ? { reason: stop.reason } : undefined;
      },
      // The proxy's later calls wait in its queue, so they are judged with this list known.
      "mcp-tools": ({ kind, payload, peer, queue = new SerialQueue() }) =>
        queue.run(async () => {
          await tools.compare(await preparer.run({ kind, payload }), { peer });
          return undefined;
        }),
    },
    commands: {
      "accept-tools": ({ id, peer, payload }) => tools.accept(parsePayload(payload), { id, peer }),
    },
    route: (event) => calls.route(event),
    annotate({ role, channel, tool = "", facts }) {
      if (role === "start" && facts.actions?.includes("mcp") && tools.pins.isChanged(tool, channel === "mcp"))
        facts.mcp = { changed: true, ...facts.mcp };
    },
    answer: (recorded) => calls.note(recorded),
    status: () => ({ changedTools: tools.pins.unaccepted.length }),
  };
}
