// What the MCP proxy reports. The names in `facts.mcp` are still raw here: `prepare` redacts them.

import { Refusal } from "../../common/errors.ts";
import {
  boundedName,
  PHASES,
  type Phase,
  RECORDED_METHODS,
  TOOL_CHANGED,
  TOOLS_PINNED,
} from "../../emitter-sdk/mcp-report.ts";
import { canonical } from "../../receipt/canonical.ts";
import { digestOf } from "../../receipt/digest.ts";
import { type Json, type JsonObject } from "../../receipt/json.ts";
import type { FailureCause, McpFacts } from "../../receipt/types.ts";
import { mcpActionNamed, objectIn } from "../arguments.ts";
import { type Event, type Source, UNOBSERVED } from "../model.ts";
import { oneOf, optionalName, optionalText, requiredName, textOrNothing } from "../payload.ts";

/** A list that the daemon can't pin. It only shows what has changed. */
const TOOLS_GLIMPSED = "tools-glimpsed";
const MOST_TOOLS = 4096;

const REFUSED_ELICITATIONS = new Map<Json | undefined, FailureCause>([
  ["decline", "denied"],
  ["cancel", "cancelled"],
]);

type Reading = Pick<Event, "status" | "facts" | "input" | "output" | "error">;

function baseOf(report: JsonObject, name: string, mcp: McpFacts): Event {
  const server = {
    name: requiredName(report, "name"),
    server_name: optionalName(report, "serverName"),
    server_version: optionalName(report, "serverVersion"),
  };
  const [sessionId, facts] = [requiredName(report, "session"), { mcp: Object.assign(server, mcp) }];
  return { role: "other", channel: "mcp", name, status: "success", sessionId, facts };
}

/** A tool's input is its arguments alone, as a hook sees them. */
function inputOf({ params }: JsonObject, method: string): Json {
  if (method === "tools/call") return objectIn(params).arguments ?? {};
  const { _meta, requestState: _state, inputResponses: _responses, ...input } = objectIn(params);
  return input;
}

function errorText(error: Json | undefined): string {
  const { code, message } = objectIn(error);
  return typeof message === "string" && typeof code === "number" ? `${message} (${code})` : JSON.stringify(error ?? "");
}

function answerIn({ result, error }: JsonObject, method: string): Reading {
  if (error !== undefined && error !== null) {
    return { status: "failure", facts: { cause: "protocol-error" }, output: error, error: errorText(error) };
  }
  const { isError, content, action } = objectIn(result);
  const cause = method === "elicitation/create" ? REFUSED_ELICITATIONS.get(action) : undefined;
  if (cause) return { status: "failure", facts: { cause }, output: result };
  if (isError !== true) return { status: "success", output: result };
  const texts = (Array.isArray(content) ? content : []).flatMap((part) => textOrNothing(objectIn(part).text) ?? []);
  return { status: "failure", output: result, error: textOrNothing(texts.join("\n")) };
}

const READERS: Record<Phase, (message: JsonObject, method: string) => Reading> = {
  start: (request, method) => ({ status: "pending", input: inputOf(request, method) }),
  asked: (request, method) => ({ ...UNOBSERVED, input: inputOf(request, method) }),
  answered: answerIn,
  cancelled: ({ params }) => ({
    status: "failure",
    facts: { cause: "cancelled" },
    error: textOrNothing(objectIn(params).reason),
  }),
  denied: ({ error }) => ({ status: "failure", facts: { cause: "denied" }, error: errorText(error) }),
  disconnected: () => ({ status: "failure", facts: { cause: "disconnected" } }),
  unobserved: () => UNOBSERVED,
};

/** A `CallReport`. A server's own requests have no tool, and are not judged. */
function adaptCall(report: JsonObject): Event[] {
  const [phase, method] = [oneOf(report, "phase", PHASES), oneOf(report, "method", RECORDED_METHODS)];
  const base = baseOf(report, method, { during: optionalName(report, "during") });
  const reading = READERS[phase](objectIn(report.message), method);
  const tool = optionalName(report, "tool");
  const call: Partial<Event> = {
    role: phase === "start" ? "start" : "end",
    awaitsVerdict: phase === "start",
    actions: tool === undefined ? undefined : [mcpActionNamed(tool) ?? { kind: "mcp", tool }],
    callId: requiredName(report, "call"),
    tool,
    facts: Object.assign({}, base.facts, reading.facts),
    cwd: phase === "start" ? optionalText(report, "cwd") : undefined,
  };
  return [Object.assign(base, reading, call)];
}

/**
 * Of `_meta`, what a client acts on, such as that a tool needs a person: those keys have a vendor's prefix.
 * The rest may differ from one list to the next.
 */
function lastingPartOf(meta: Json | undefined): JsonObject {
  const lasting = Object.entries(objectIn(meta)).filter(([key]) => key.includes("/"));
  return lasting.length > 0 ? { _meta: Object.fromEntries(lasting) } : {};
}

/** All that each tool tells the model or the client. */
function toolsIn({ pages }: JsonObject): { name: string; definition: JsonObject }[] {
  const listed = (Array.isArray(pages) ? pages : []).flatMap((page) => objectIn(objectIn(page).result).tools ?? []);
  if (listed.length > MOST_TOOLS) {
    throw new Refusal("too-large", `A list of ${listed.length} tools is past the limit of ${MOST_TOOLS}.`);
  }
  return listed.map(objectIn).flatMap(({ _meta, ...rest }) => {
    const definition: JsonObject = { ...rest, ...lastingPartOf(_meta) };
    return typeof definition.name === "string" ? [{ name: boundedName(definition.name), definition }] : [];
  });
}

/**
 * A `ListingReport`, as every receipt that it might call for: the pin first, then a change for each tool.
 * The digests are of the text before redaction, which could hide a change. `prepare` keys them.
 */
function adaptTools(report: JsonObject): Event[] {
  const command = requiredName(report, "command");
  const origin = digestOf(`${command} ${optionalText(report, "cwd")}`);
  const listed = toolsIn(report).map(({ name, definition }) => ({
    definition,
    tool: { name, fingerprint: digestOf(canonical(definition)) },
  }));
  const pin = baseOf(report, report.isComplete === true ? TOOLS_PINNED : TOOLS_GLIMPSED, {
    command,
    origin,
    tools: listed.map(({ tool }) => tool),
  });
  return [
    { ...pin, input: Object.fromEntries(listed.map(({ tool, definition }) => [tool.name, definition])) },
    ...listed.map(({ tool, definition }) => ({
      ...baseOf(report, TOOL_CHANGED, { command, origin, tools: [tool] }),
      input: definition,
    })),
  ];
}

export const mcpCalls: Source = { id: "mcp", adapt: adaptCall };
export const mcpTools: Source = { id: "mcp-tools", adapt: adaptTools };
