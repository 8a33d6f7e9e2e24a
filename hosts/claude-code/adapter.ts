import { LIMITS } from "../../emitter-sdk/limits.ts";
import { isObject, type Json, type JsonObject } from "../../receipt/json.ts";
import type { Event } from "../model.ts";
import { optionalName, requiredName, textOrNothing } from "../payload.ts";
import { endingsIn, isTaskNotification, type Outcome, outcomeOfResponse, refusalIn, UNOBSERVED } from "./outcomes.ts";

/** `base` has what all of a payload's events share. */
type Adapter = (payload: JsonObject, base: Event) => Event[];

/** `Object.assign`, here and in `ended`, since Node 20 takes ten times as long over a spread that adds members. */
function callOf(call: JsonObject, base: Event, more: Partial<Event>): Event {
  const [callId, tool = "unknown"] = [optionalName(call, "tool_use_id"), optionalName(call, "tool_name")];
  return Object.assign({}, base, { callId, tool, input: call.tool_input }, more);
}

function ended(event: Event, { status, facts }: Outcome, role: Event["role"] = "end"): Event {
  return Object.assign(event, { role, status, facts: Object.assign({}, event.facts, facts) });
}

/** Only the response of the call that started a subagent ties the two together. */
export function subagentIn(response: Json | undefined): JsonObject | undefined {
  return isObject(response) && typeof response.agentId === "string" ? { subagent_id: response.agentId } : undefined;
}

/** A batch gives every call the shape of a success, so it is evidence of nothing but a refusal. */
function lateEnding(call: JsonObject, base: Event): Event {
  const text = textOrNothing(call.tool_response);
  const cause = text === undefined ? undefined : refusalIn(text);
  return cause
    ? ended(callOf(call, base, { error: text }), { status: "failure", facts: { cause } }, "late-end")
    : ended(callOf(call, base, { output: call.tool_response }), UNOBSERVED, "late-end");
}

function adaptPrompt(payload: JsonObject, base: Event): Event[] {
  const prompt = textOrNothing(payload.prompt) ?? "";
  if (!isTaskNotification(prompt)) return [{ ...base, role: "prompt", prompt }];
  const endings = endingsIn(prompt).map(({ callId, summary, ...outcome }) =>
    ended({ ...base, callId, error: outcome.status === "failure" ? summary : undefined }, outcome, "background-end"),
  );
  return [{ ...base, prompt, context: { source: "task-notification" } }, ...endings];
}

/** An event of the session's life, of which these members are kept. */
function lifecycle(kept: string[], role: Event["role"] = "other"): Adapter {
  return (payload, base) => {
    const context = kept.length > 0 ? Object.fromEntries(kept.map((key) => [key, payload[key]])) : undefined;
    return [{ ...base, role, context }];
  };
}

/** Nothing is known of its members, so they are digested. It says nothing about how a call ended. */
const adaptUnknown: Adapter = (payload, base) =>
  payload.tool_name === undefined
    ? [{ ...base, output: payload }]
    : [callOf(payload, base, { status: "pending", output: payload.tool_response })];

const ADAPTERS = new Map<string, Adapter>(
  Object.entries({
    PreToolUse: (payload, base) => [callOf(payload, base, { role: "start", status: "pending" })],
    PostToolUse(payload, base) {
      const output = payload.tool_response;
      return [ended(callOf(payload, base, { output, context: subagentIn(output) }), outcomeOfResponse(output))];
    },
    PostToolUseFailure: (payload, base) => [
      ended(callOf(payload, base, { error: textOrNothing(payload.error) ?? JSON.stringify(payload.error) }), {
        status: "failure",
        facts: payload.is_interrupt === true ? { cause: "cancelled" } : {},
      }),
    ],
    PermissionDenied: (payload, base) => [
      ended(callOf(payload, base, { error: textOrNothing(payload.reason) }), {
        status: "failure",
        facts: { cause: "denied" },
      }),
    ],
    PostToolBatch: (payload, base) =>
      Array.isArray(payload.tool_calls)
        ? payload.tool_calls.filter(isObject).map((call) => lateEnding(call, base))
        : adaptUnknown(payload, base),
    UserPromptSubmit: adaptPrompt,
    SessionStart: lifecycle(["source"]),
    SubagentStart: lifecycle([]),
    SubagentStop: lifecycle([]),
    ConfigChange: lifecycle(["source", "file_path"]),
    Stop: lifecycle([]),
    SessionEnd: lifecycle(["reason"], "session-end"),
  } satisfies Record<string, Adapter>),
);

/** What a Claude Code hook receives on stdin. */
export function adaptClaudeCode(payload: JsonObject): Event[] {
  const base: Event = {
    role: "other",
    channel: "claude-code",
    name: requiredName(payload, "hook_event_name"),
    status: "success",
    sessionId: requiredName(payload, "session_id"),
    model: textOrNothing(payload.model)?.slice(0, LIMITS.nameLength),
    facts: { agent_id: optionalName(payload, "agent_id"), agent_type: optionalName(payload, "agent_type") },
    cwd: textOrNothing(payload.cwd),
    permissionMode: textOrNothing(payload.permission_mode),
  };
  return (ADAPTERS.get(base.name) ?? adaptUnknown)(payload, base);
}
