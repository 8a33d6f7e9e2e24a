// What the emitter library sends: a call, a prompt or a reply.
import { Refusal } from "../../common/errors.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { type FailureCause, STATUSES } from "../../receipt/types.ts";
import { DEFAULT_HOST } from "../index.ts";
import type { Event, Source } from "../model.ts";
import { oneOf, optionalName, optionalText, requiredName } from "../payload.ts";
import { describeAs, KIND_NAMES } from "./kinds.ts";

const CAUSES = ["denied", "invalid", "cancelled"] as const satisfies FailureCause[];

const membersOf = (own: string): ReadonlySet<string> =>
  new Set(`${own} sessionId model cwd agentId agentType`.split(" "));
const MEMBERS = {
  call: membersOf("tool kind callId input output error status cause enforce"),
  prompt: membersOf("prompt"),
  reply: membersOf("reply"),
};

/** A misspelt member would otherwise be dropped in silence. Its name is quoted only if it can't be content. */
function checkMembers(event: JsonObject, name: keyof typeof MEMBERS): void {
  for (const member in event) {
    if (MEMBERS[name].has(member)) continue;
    const which = /^[A-Za-z_]{1,20}$/.test(member) ? ` "${member}"` : "";
    throw new Refusal(
      "bad-event",
      `The event has an unknown member${which}. A ${name} has ${[...MEMBERS[name]].join(", ")}.`,
    );
  }
}

/**
 * With no kind, a tool that has the name of one of the default agent's does the same, and of any other every argument
 * is kept. The other agents' names are too common for that: `read`, `task`, or any with a dash for an MCP tool.
 */
function describe(
  tool: string,
  call: JsonObject,
  isStart: boolean,
): Pick<Event, "actions" | "input" | "keptArguments"> {
  const { input, output } = call;
  const kind = call.kind === undefined ? undefined : oneOf(call, "kind", KIND_NAMES);
  // An ending need not repeat what its start has said.
  if (kind !== undefined) return input === undefined && !isStart ? {} : describeAs(kind, tool, input);
  const { actions, keptArguments } = DEFAULT_HOST.describe(tool, input, output);
  return { actions, input, keptArguments: actions?.[0]?.kind === "other" ? undefined : keptArguments };
}

function callIn(call: JsonObject, base: Event): Event {
  const error = optionalText(call, "error");
  const cause = call.cause === undefined ? undefined : oneOf(call, "cause", CAUSES);
  const implied = error === undefined && cause === undefined ? "success" : "failure";
  const status = call.status === undefined ? implied : oneOf(call, "status", STATUSES);
  const [tool, isStart] = [requiredName(call, "tool"), status === "pending"];
  if (cause !== undefined && status !== "failure") throw new Refusal("bad-event", "Only a failure has a cause.");
  if (call.enforce !== undefined && call.enforce !== false && !(call.enforce === true && isStart)) {
    throw new Refusal("bad-event", "The event's enforce is true or false, and true only with the status pending.");
  }
  const more: Partial<Event> = {
    role: isStart ? "start" : "end",
    status,
    callId: optionalName(call, "callId"),
    tool,
    facts: Object.assign({ cause }, base.facts),
    awaitsVerdict: call.enforce === true,
    output: call.output,
    error,
  };
  return Object.assign(base, describe(tool, call, isStart), more);
}

function adapt(event: JsonObject): Event[] {
  const name = "tool" in event ? "call" : "prompt" in event ? "prompt" : "reply" in event ? "reply" : "call";
  checkMembers(event, name);
  const base: Event = {
    role: name === "prompt" ? "prompt" : "turn-end",
    channel: "sdk",
    name,
    status: "success",
    sessionId: requiredName(event, "sessionId"),
    model: optionalName(event, "model"),
    facts: { agent_id: optionalName(event, "agentId"), agent_type: optionalName(event, "agentType") },
    cwd: optionalText(event, "cwd"),
  };
  return [name === "call" ? callIn(event, base) : { ...base, [name]: optionalText(event, name) ?? "" }];
}

export const library: Source = { id: "sdk", adapt };
