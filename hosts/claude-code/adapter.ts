// What a Claude Code hook receives on stdin, and what it may print.

import type { JsonObject } from "../../receipt/json.ts";
import type { PayloadStrings } from "../agent-hook.ts";
import { AGENTS } from "../agents.ts";
import { objectsIn, textIn } from "../arguments.ts";
import {
  type Adapter,
  byName,
  digested,
  endingOf,
  endingOfOpenCall,
  lifecycle,
  startOf,
  usualCall,
  usualEvent,
} from "../events.ts";
import type { Event, Host } from "../model.ts";
import { failed, type Outcome, unobserved } from "../outcomes.ts";
import { textOrNothing } from "../payload.ts";
import { usualReply } from "../replies.ts";
import { endingsIn, isTaskNotification, outcomeOfResponse, refusalIn, subagentIn } from "./outcomes.ts";
import { CLAUDE_CODE, EVENTS } from "./roles.ts";
import { describeTool } from "./tools.ts";

const ending = (call: JsonObject, base: Event, outcome: Outcome): Event =>
  endingOf(base, usualCall(call), describeTool, outcome);

/** A batch gives every call the shape of a success, so it is evidence of nothing but a refusal. */
function endingInBatch(call: JsonObject, base: Event): Event {
  const text = textOrNothing(call.tool_response);
  const cause = text === undefined ? undefined : refusalIn(text);
  return ending(call, base, cause ? failed(text, cause) : unobserved(call.tool_response));
}

/** The end of a background call arrives as a prompt, which the user did not type. */
function adaptPrompt(payload: JsonObject, base: Event): Event[] {
  const prompt = textOrNothing(payload.prompt) ?? "";
  if (!isTaskNotification(prompt)) return [{ ...base, prompt }];
  const endings = endingsIn(prompt).flatMap(({ callId, outcome }) =>
    callId === undefined ? [] : endingOfOpenCall(base, callId, outcome),
  );
  return [{ ...base, role: "other", prompt, context: { source: "task-notification" } }, ...endings];
}

function adaptStop({ last_assistant_message: reply, background_tasks: tasks }: JsonObject, base: Event): Event[] {
  const awaitsSubagent = objectsIn(tasks).some(
    ({ type, status }) => textIn(type).includes("agent") && status === "running",
  );
  return [{ ...base, reply: textOrNothing(reply), awaitsSubagent }];
}

/** It says nothing about how a call ended. */
const adaptUnknown: Adapter = (payload, base) => {
  if (payload.tool_name === undefined) return digested(payload, base);
  const [call, output] = [usualCall(payload), payload.tool_response];
  return [
    { ...base, ...call, ...describeTool(call.tool, call.input, output), role: "other", status: "pending", output },
  ];
};

const adaptEvent = byName(
  {
    PreToolUse: (payload, base) => [startOf(base, usualCall(payload), describeTool)],
    PostToolUse(payload, base) {
      const event = ending(payload, base, outcomeOfResponse(payload.tool_response));
      const subagent = subagentIn(payload.tool_response);
      if (subagent !== undefined) event.context = { subagent_id: subagent };
      return [event];
    },
    PostToolUseFailure(payload, base) {
      const error = textOrNothing(payload.error) ?? JSON.stringify(payload.error);
      return [ending(payload, base, failed(error, payload.is_interrupt === true ? "cancelled" : undefined))];
    },
    PermissionDenied: (payload, base) => [ending(payload, base, failed(textOrNothing(payload.reason), "denied"))],
    PostToolBatch: (payload, base) =>
      Array.isArray(payload.tool_calls)
        ? objectsIn(payload.tool_calls).map((call) => endingInBatch(call, base))
        : adaptUnknown(payload, base),
    UserPromptSubmit: adaptPrompt,
    SessionStart: lifecycle("source"),
    SubagentStart: lifecycle(),
    SubagentStop: lifecycle(),
    ConfigChange: lifecycle("source", "file_path"),
    Stop: adaptStop,
    SessionEnd: lifecycle("reason"),
  } satisfies Record<keyof typeof EVENTS, Adapter>,
  adaptUnknown,
);

/** Other agents run the hooks in Claude Code's settings too. Our own program drops those events, but an HTTP hook can't. */
function isAnotherAgents(payload: JsonObject): boolean {
  const strings: PayloadStrings = new Map();
  for (const [key, value] of Object.entries(payload)) if (typeof value === "string") strings.set(key, [value]);
  return AGENTS.some((agent) => agent.isSenderOf(strings));
}

export const claudeCode: Host = {
  id: CLAUDE_CODE,
  name: "Claude Code",
  events: EVENTS,
  adapt: (payload) => (isAnotherAgents(payload) ? [] : adaptEvent(payload, usualEvent(CLAUDE_CODE, EVENTS, payload))),
  describe: describeTool,
  history: () => import("./transcript/history.ts"),
  reply: usualReply,
  canAsk: true,
  projectVariable: "CLAUDE_PROJECT_DIR",
  protectedPaths: [
    /\/\.claude(?:\/(?:settings(?:\.local)?\.json|[\w.]*\*[\w.*]*))?$/,
    /\/managed-settings\.(?:json|d)/,
  ],
};

export { claudeCode as host };
