import type { Stopped } from "../../../emitter-sdk/mcp-report.ts";
import { type McpFacts, sequenceOf } from "../../../receipt/types.ts";
import type { Daemon, Feature, Recorded, Request } from "../../feature.ts";
import { parsePayload } from "../../hosts/payload.ts";
import { Lane } from "../../lane.ts";
import { reasonOf } from "../../policy/rules.ts";
import type { Prepared } from "../../prepare/prepare.ts";
import type { Settings } from "../../prepare/settings.ts";
import { Pins } from "../../store/mcp-pins.ts";
import { ChangedTools } from "./changed-tools.ts";
import { NamedCalls } from "./named-calls.ts";

/** Facts are signed as they are. So names that a server chose are redacted, and digests keyed against guessing. */
function fitToSign(facts: McpFacts, { name, fingerprint }: Settings): McpFacts {
  return {
    command: facts.command && fingerprint(facts.command),
    during: facts.during && name(facts.during),
    name: facts.name && name(facts.name),
    origin: facts.origin && fingerprint(facts.origin),
    server_name: facts.server_name && name(facts.server_name),
    server_version: facts.server_version && name(facts.server_version),
    tools: facts.tools?.map((tool) => ({ fingerprint: fingerprint(tool.fingerprint), name: name(tool.name) })),
  };
}

/** Records what MCP proxies report. It comes before the gate, which reads `facts.mcp.changed`. */
export async function mcp({ config, pipeline, preparer, store }: Daemon): Promise<Feature> {
  const tools = new ChangedTools(await Pins.read(store), pipeline);
  const calls = await NamedCalls.read(store);

  async function prepare(host: "mcp" | "mcp-tools", { payload }: Request): Promise<Prepared[]> {
    const events = await preparer.prepare(host, payload);
    for (const { facts } of events) facts.mcp &&= fitToSign(facts.mcp, preparer.settings);
    return events;
  }

  /** A call that a hook has judged is here because the user let it through, or nothing stopped it. */
  function stopOf({ event, receipt }: Recorded): Stopped | undefined {
    const { verdict } = event.facts;
    if (!verdict || verdict.shadow || verdict.decision === "pass" || calls.wasJudged(event)) return undefined;
    return { reason: reasonOf(verdict, sequenceOf(receipt), config.current.policy) };
  }

  return {
    requests: {
      async mcp(request) {
        const prepared = prepare("mcp", request);
        // It may fail before its lane gets to it.
        prepared.catch(() => {});
        const [recorded] = await pipeline.admit(() => prepared, request);
        return recorded && stopOf(recorded);
      },
      // The proxy's later calls wait in its lane, so they are judged with this list known.
      "mcp-tools": (request) =>
        (request.lane ?? new Lane()).run(async () => {
          await tools.compare(await prepare("mcp-tools", request), request);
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
