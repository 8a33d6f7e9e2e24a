// What a Copilot CLI hook receives on stdin, and what it may print. Calls have no id, and payloads don't name their event.
import { Refusal } from "../../common/errors.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { TRANSCRIPT_LINE } from "../agent-hook.ts";
import { objectIn, objectsIn, textIn } from "../arguments.ts";
import { byName, type Call, endingOf, eventNamed, lifecycle, objectInText, ofSubagent, startOf } from "../events.ts";
import type { Event, Host } from "../model.ts";
import { optionalName, requiredName, textOrNothing } from "../payload.ts";
import { asArguments } from "../tools.ts";
import { COPILOT_CLI } from "./hook.ts";
import { failureOf, outcomeOfText } from "./outcomes.ts";
import { describeTool } from "./tools.ts";

const EVENTS: Host["events"] = {
  sessionStart: { role: "session-start" },
  userPromptSubmitted: { role: "prompt" },
  preToolUse: { role: "start" },
  postToolUse: { role: "end" },
  postToolUseFailure: { role: "end" },
  subagentStart: { role: "other" },
  subagentStop: { role: "other" },
  agentStop: { role: "turn-end" },
  sessionEnd: { role: "session-end" },
};

/** Older versions send the arguments as JSON text. A patch is plain text. */
function callIn(payload: JsonObject): Call {
  const { toolArgs } = payload;
  const input = typeof toolArgs === "string" && toolArgs.startsWith("{") ? objectInText(toolArgs) : toolArgs;
  return { tool: optionalName(payload, "toolName") ?? "unknown", input: asArguments(input) };
}

function adaptResult(payload: JsonObject, base: Event): Event[] {
  const [call, result] = [callIn(payload), objectIn(payload.toolResult)];
  const text = textIn(result.textResultForLlm);
  const outcome =
    result.resultType === "success" ? outcomeOfText(call.tool, text, result) : failureOf(result.resultType, text);
  return [endingOf(base, call, describeTool, outcome)];
}

/** Only the transcript has the reply. */
function replyIn(payload: JsonObject): string | undefined {
  const { type, agentId, data } = objectInText(payload[TRANSCRIPT_LINE]);
  const { content, toolRequests } = objectIn(data);
  const isFinal = type === "assistant.message" && agentId === payload.agentId && objectsIn(toolRequests).length === 0;
  return isFinal ? textOrNothing(content) : undefined;
}

const adaptEvent = byName({
  sessionStart: lifecycle("source"),
  userPromptSubmitted: (payload, base) => [{ ...base, prompt: textIn(payload.prompt) }],
  preToolUse: (payload, base) => [startOf(base, callIn(payload), describeTool)],
  postToolUse: adaptResult,
  postToolUseFailure: (payload, base) => [
    endingOf(base, callIn(payload), describeTool, failureOf("failure", textIn(payload.error))),
  ],
  subagentStart: lifecycle(),
  subagentStop: lifecycle(),
  // A call that was denied gets no ending.
  agentStop: (payload, base) => [{ ...base, closesCalls: true, reply: replyIn(payload) }],
  sessionEnd: lifecycle("reason"),
});

/** A subagent has a session id of its own. Its parent may be a subagent too, and the daemon then knows whose. */
function adapt(payload: JsonObject, name?: string): Event[] {
  if (!name) throw new Refusal("bad-event", "The hook did not name its event. Run `receipts setup copilot-cli` again.");
  const parent = optionalName(payload, "parentAgentId");
  const base = eventNamed(COPILOT_CLI.id, EVENTS, name, {
    sessionId: parent ?? requiredName(payload, "sessionId"),
    facts: { agent_id: optionalName(payload, "agentId"), agent_type: optionalName(payload, "agentType") },
    cwd: textOrNothing(payload.cwd),
  });
  const events = adaptEvent(payload, base);
  return parent === undefined ? events : events.map(ofSubagent);
}

export const host: Host = {
  id: COPILOT_CLI.id,
  name: COPILOT_CLI.title,
  events: EVENTS,
  adapt,
  describe: describeTool,
  history: () => import("./transcript/history.ts"),
  reply: ({ verdict, context }) => ({
    permissionDecision: verdict?.decision,
    permissionDecisionReason: verdict?.reason,
    additionalContext: context,
  }),
  // With nobody there, it denies.
  canAsk: true,
  protectedPaths: [
    /\/\.copilot(?:\/(?:settings\.json|config\.json|\*[\w.]*))?$/,
    /\/\.(?:copilot|github)\/hooks(?:\/[^/]*)?$/,
    /\/\.github\/copilot(?:\/settings[\w.*]*)?$/,
  ],
};
