// What a Codex hook receives on stdin. No event tells of a failure: a call that fails ends like any other, or never.
import type { JsonObject } from "../../receipt/json.ts";
import { TRANSCRIPT_LINE } from "../agent-hook.ts";
import { objectIn, textIn } from "../arguments.ts";
import {
  byName,
  endingOf,
  endingOfOpenCall,
  lifecycle,
  objectInText,
  ofSubagent,
  startOf,
  usualCall,
  usualEvent,
} from "../events.ts";
import type { Event, Host } from "../model.ts";
import { type Outcome, unobserved } from "../outcomes.ts";
import { optionalName, textOrNothing } from "../payload.ts";
import { usualReply } from "../replies.ts";
import { CODEX } from "./hook.ts";
import { outcomeOfCommand, outcomeOfPatch, outcomeOfResult } from "./outcomes.ts";
import { describeTool } from "./tools.ts";

const EVENTS: Host["events"] = {
  SessionStart: { role: "session-start" },
  UserPromptSubmit: { role: "prompt" },
  PreToolUse: { role: "start" },
  PostToolUse: { role: "end" },
  SubagentStart: { role: "other" },
  SubagentStop: { role: "other" },
  Stop: { role: "turn-end" },
  SessionEnd: { role: "session-end" },
};

function outcomeOf(payload: JsonObject): Outcome {
  const { tool_name: tool, tool_response: response } = payload;
  if (tool === "apply_patch") return outcomeOfPatch(textIn(response));
  if (tool !== "Bash") return outcomeOfResult(response);
  const item = objectIn(objectIn(objectInText(payload[TRANSCRIPT_LINE]).payload).item);
  const isOfThisCall = item.type === "CommandExecution" && item.id === payload.tool_use_id;
  return isOfThisCall ? outcomeOfCommand(item, textIn(response)) : unobserved(response);
}

/** A command that is nothing but a patch is run as one, and gets no ending of its own. */
function adaptEnding(payload: JsonObject, base: Event): Event[] {
  const outcome = outcomeOf(payload);
  const ending = endingOf(base, usualCall(payload), describeTool, outcome);
  const command = payload.tool_name === "apply_patch" ? optionalName(payload, "parent_tool_use_id") : undefined;
  return command === undefined ? [ending] : [ending, endingOfOpenCall(base, command, outcome)];
}

const adaptEvent = byName({
  SessionStart: lifecycle("source"),
  UserPromptSubmit: (payload, base) => [{ ...base, prompt: textOrNothing(payload.prompt) ?? "" }],
  PreToolUse: (payload, base) => [startOf(base, usualCall(payload), describeTool)],
  PostToolUse: adaptEnding,
  SubagentStart: lifecycle(),
  SubagentStop: lifecycle(),
  Stop: (payload, base) => [{ ...base, closesCalls: true, reply: textOrNothing(payload.last_assistant_message) }],
  SessionEnd: lifecycle("reason"),
});

export const host: Host = {
  id: CODEX.id,
  name: CODEX.title,
  events: EVENTS,
  adapt(payload) {
    const base = usualEvent(CODEX.id, EVENTS, payload);
    const events = adaptEvent(payload, base);
    return base.facts?.agent_id === undefined ? events : events.map(ofSubagent);
  },
  describe: describeTool,
  history: () => import("./transcript/history.ts"),
  reply: usualReply,
  // It takes `ask` for a broken hook, and runs the call.
  canAsk: false,
  protectedPaths: [/\/\.codex(?:\/(?:hooks\.json|[\w.-]*config\.toml|\*[\w.]*))?$/, /^\/etc\/codex(?:\/|$)/],
};
