// What a Cursor hook receives on stdin, from its documentation. None of this has been tried in the client.
import type { JsonObject } from "../../receipt/json.ts";
import { textIn } from "../arguments.ts";
import { byName, type Call, endingOf, lifecycle, objectInText, startOf, usualCall, usualEvent } from "../events.ts";
import type { Event, Host } from "../model.ts";
import { exited, failed, type Outcome, succeeded, unobserved } from "../outcomes.ts";
import { optionalName, textOrNothing } from "../payload.ts";
import { asArguments } from "../tools.ts";
import { CURSOR } from "./hook.ts";
import { describeTool } from "./tools.ts";

const EVENTS: Host["events"] = {
  sessionStart: { role: "session-start" },
  beforeSubmitPrompt: { role: "prompt" },
  preToolUse: { role: "start" },
  postToolUse: { role: "end" },
  postToolUseFailure: { role: "end" },
  subagentStop: { role: "other" },
  // `stop` comes after it, and has no text.
  afterAgentResponse: { role: "turn-end" },
  stop: { role: "other" },
  sessionEnd: { role: "session-end" },
};

function callIn(payload: JsonObject): Call {
  const call = usualCall(payload);
  const isJson = typeof call.input === "string" && call.input.startsWith("{");
  return { ...call, input: isJson ? objectInText(call.input) : asArguments(call.input) };
}

/** It is not documented which event a command that fails fires, so only an exit code counts. */
function outcomeOfResult({ tool_name: tool, tool_output: output }: JsonObject): Outcome {
  const { exitCode, stdout, stderr, isError, content } = objectInText(output);
  if (tool !== "Shell") return isError === true ? failed(textIn(content) || undefined) : succeeded(output);
  return typeof exitCode === "number" ? exited(exitCode, textIn(stdout) + textIn(stderr), output) : unobserved(output);
}

function outcomeOfFailure({ error_message: error, failure_type: type, is_interrupt }: JsonObject): Outcome {
  if (type === "permission_denied") return failed(textOrNothing(error), "denied");
  return failed(textOrNothing(error), is_interrupt === true || type === "timeout" ? "cancelled" : undefined);
}

const adaptEvent = byName({
  sessionStart: lifecycle(),
  beforeSubmitPrompt: (payload, base) => [{ ...base, prompt: textIn(payload.prompt) }],
  // Setup adds no such hook, and nothing shows that a denial would be obeyed.
  preToolUse: (payload, base) => [{ ...startOf(base, callIn(payload), describeTool), awaitsVerdict: false }],
  postToolUse: (payload, base) => [endingOf(base, callIn(payload), describeTool, outcomeOfResult(payload))],
  postToolUseFailure: (payload, base) => [endingOf(base, callIn(payload), describeTool, outcomeOfFailure(payload))],
  subagentStop: lifecycle("status"),
  afterAgentResponse: (payload, base) => [{ ...base, reply: textOrNothing(payload.text) }],
  stop: (payload, base) => [{ ...base, closesCalls: true, context: { status: payload.status } }],
  sessionEnd: lifecycle("reason"),
});

/** The user's hooks run in Cursor's own folder, and only a call's payload has a `cwd`. */
function adapt(payload: JsonObject): Event[] {
  const base = usualEvent(CURSOR.id, EVENTS, payload, "conversation_id");
  base.cwd ??= textOrNothing([payload.workspace_roots].flat()[0]);
  base.facts = { agent_id: optionalName(payload, "subagent_id"), agent_type: optionalName(payload, "subagent_type") };
  return adaptEvent(payload, base);
}

export const host: Host = {
  id: CURSOR.id,
  name: CURSOR.title,
  events: EVENTS,
  adapt,
  describe: describeTool,
  // JSON of a shape that it does not expect there would block.
  reply: ({ context }, { name }) =>
    context !== undefined && (name === "sessionStart" || name === "postToolUse")
      ? { additional_context: context }
      : undefined,
  canAsk: false,
  protectedPaths: [
    /\/\.cursor(?:\/(?:hooks\.json|\*[\w.]*))?$/,
    /\/(?:etc\/cursor|Application Support\/Cursor)\/hooks\.json$/,
  ],
};
