// What a Claude Code hook receives on stdin, and what it may print.

import { LIMITS } from "../../emitter-sdk/limits.ts";
import { isObject, type Json, type JsonObject } from "../../receipt/json.ts";
import {
  type Answer,
  type CallEnding,
  type Event,
  type EventHead,
  type Host,
  kindOfEvent,
  UNOBSERVED,
} from "../model.ts";
import { optionalName, requiredName, textOrNothing } from "../payload.ts";
import { endingOfResponse, endingsIn, isTaskNotification, refusalIn, subagentIn } from "./outcomes.ts";
import { CLAUDE_CODE, EVENTS } from "./roles.ts";
import { describeTool } from "./tools.ts";

/** `base` has what all of a payload's events share. */
type Adapter = (payload: JsonObject, base: Event) => Event[];

/** `Object.assign`, here and in `ended`, since Node 20 takes ten times as long over a spread that adds members. */
function callOf(call: JsonObject, base: Event, more: Partial<Event>): Event {
  const [callId, tool = "unknown"] = [optionalName(call, "tool_use_id"), optionalName(call, "tool_name")];
  const input = call.tool_input;
  return Object.assign({}, base, { callId, tool, input }, describeTool(tool, input, more.output), more);
}

function ended(event: Event, { status, facts }: CallEnding): Event {
  return Object.assign(event, { role: "end", status, facts: Object.assign({}, event.facts, facts) });
}

/** A batch gives every call the shape of a success, so it is evidence of nothing but a refusal. */
function endingInBatch(call: JsonObject, base: Event): Event {
  const text = textOrNothing(call.tool_response);
  const cause = text === undefined ? undefined : refusalIn(text);
  return cause
    ? ended(callOf(call, base, { error: text }), { status: "failure", facts: { cause } })
    : ended(callOf(call, base, { output: call.tool_response }), UNOBSERVED);
}

/** The end of a background call arrives as a prompt, which the user did not type. */
function adaptPrompt(payload: JsonObject, base: Event): Event[] {
  const prompt = textOrNothing(payload.prompt) ?? "";
  if (!isTaskNotification(prompt)) return [{ ...base, prompt }];
  const endings = endingsIn(prompt).map(({ callId, summary, ...ending }) =>
    ended({ ...base, callId, onlyIf: "open", error: ending.status === "failure" ? summary : undefined }, ending),
  );
  return [{ ...base, role: "other", prompt, context: { source: "task-notification" } }, ...endings];
}

/** An event of the session's life, of which these members are kept. */
function lifecycle(...kept: string[]): Adapter {
  return (payload, base) => {
    const context = kept.length > 0 ? Object.fromEntries(kept.map((key) => [key, payload[key]])) : undefined;
    return [{ ...base, context }];
  };
}

/** Nothing is known of its members, so they are digested. It says nothing about how a call ended. */
const adaptUnknown: Adapter = (payload, base) =>
  payload.tool_name === undefined
    ? [{ ...base, role: "other", output: payload }]
    : [callOf(payload, base, { role: "other", status: "pending", output: payload.tool_response })];

const ADAPTERS = new Map<string, Adapter>(
  Object.entries({
    PreToolUse: (payload, base) => [callOf(payload, base, { status: "pending", awaitsVerdict: true })],
    PostToolUse(payload, base) {
      const output = payload.tool_response;
      return [ended(callOf(payload, base, { output, context: subagentIn(output) }), endingOfResponse(output))];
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
        ? payload.tool_calls.filter(isObject).map((call) => endingInBatch(call, base))
        : adaptUnknown(payload, base),
    UserPromptSubmit: adaptPrompt,
    SessionStart: lifecycle("source"),
    SubagentStart: lifecycle(),
    SubagentStop: lifecycle(),
    ConfigChange: lifecycle("source", "file_path"),
    Stop: (payload, base) => [{ ...base, reply: textOrNothing(payload.last_assistant_message) }],
    SessionEnd: lifecycle("reason"),
  } satisfies Record<keyof typeof EVENTS, Adapter>),
);

function adapt(payload: JsonObject): Event[] {
  const name = requiredName(payload, "hook_event_name");
  const { role, onlyIf } = kindOfEvent(EVENTS, name);
  const base: Event = {
    role,
    onlyIf,
    channel: CLAUDE_CODE,
    name,
    status: "success",
    sessionId: requiredName(payload, "session_id"),
    model: textOrNothing(payload.model)?.slice(0, LIMITS.nameLength),
    facts: { agent_id: optionalName(payload, "agent_id"), agent_type: optionalName(payload, "agent_type") },
    cwd: textOrNothing(payload.cwd),
    permissionMode: textOrNothing(payload.permission_mode),
  };
  return (ADAPTERS.get(name) ?? adaptUnknown)(payload, base);
}

/** A pass is silence: `allow` would skip the user's own permission rules, and `defer` would end the run. */
function reply({ verdict, context, notice }: Answer, { name }: EventHead): Json {
  const specific = { permissionDecision: verdict?.decision, permissionDecisionReason: verdict?.reason };
  const isSpecific = verdict !== undefined || context !== undefined;
  return {
    hookSpecificOutput: isSpecific ? { hookEventName: name, ...specific, additionalContext: context } : undefined,
    systemMessage: notice,
  };
}

export const claudeCode: Host = {
  id: CLAUDE_CODE,
  name: "Claude Code",
  events: EVENTS,
  adapt,
  describe: describeTool,
  reply,
  canAsk: true,
  protectedPaths: [/\/\.claude(?:\/(?:settings[\w.*]*|\*[\w.]*))?$/, /\/managed-settings\.(?:json|d)/],
};
