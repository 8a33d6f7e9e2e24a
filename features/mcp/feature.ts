import { SerialQueue } from "../../common/serial-queue.ts";
import type { Daemon, Feature, Recorded } from "../../daemon/feature.ts";
import { reasonOf } from "../../daemon/policy/rules.ts";
import type { Stopped } from "../../emitter-sdk/mcp-report.ts";
import { parsePayload } from "../../hosts/payload.ts";
import { sequenceOf } from "../../receipt/types.ts";
import { ChangedTools } from "./changed-tools.ts";
import { NamedCalls } from "./named-calls.ts";
import { Pins } from "./pins.ts";

/** Records what MCP proxies report. It comes before the gate, which reads `facts.mcp.changed`. */
export async function mcp({ config, pipeline, preparer, store }: Daemon): Promise<Feature> {
  const tools = new ChangedTools(await Pins.read(store), pipeline);
  const calls = await NamedCalls.read(store);

  /** A call that a hook has judged is here because the user let it through, or nothing stopped it. */
  function stopOf({ event, receipt }: Recorded): Stopped | undefined {
    const { verdict } = event.facts;
    if (!verdict || verdict.shadow || verdict.decision === "pass" || calls.wasJudged(event)) return undefined;
    return { reason: reasonOf(verdict, sequenceOf(receipt), config.current.policy) };
  }

  return {
    requests: {
      mcp: (request) => pipeline.submitFor("mcp", request, ([recorded]) => recorded && stopOf(recorded)),
      // The proxy's later calls wait in its queue, so they are judged with this list known.
      "mcp-tools": (request) =>
        (request.queue ?? new SerialQueue()).run(async () => {
          await tools.compare(await preparer.prepare("mcp-tools", request.payload), request);
          return undefined;
        }),
    },
    commands: {
      "accept-tools": ({ id, peer, payload }) => tools.accept(parsePayload(payload), { id, peer }),
    },
    route: (event) => calls.route(event),
    amend({ role, channel, tool, facts }) {
      if (role !== "start" || channel === "transcript" || tool === undefined) return;
      if (tools.pins.isChanged(tool)) facts.mcp = { changed: true, ...facts.mcp };
    },
    status: () => ({ changedTools: tools.pins.unaccepted.length }),
  };
}
