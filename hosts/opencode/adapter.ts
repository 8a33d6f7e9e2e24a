// What our plugin sends: the arguments of one of its functions as `{input, output}`, or `{event}`. To each it adds the
// `directory`, and for a subagent, whose session is one of its own, the `rootSessionID` and its `agent`.
import { Refusal } from "../../common/errors.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { objectIn, textIn } from "../arguments.ts";
import {
  byName,
  type Call,
  digested,
  endingOf,
  eventNamed,
  lifecycle,
  modelNamed,
  ofSubagent,
  startOf,
} from "../events.ts";
import type { Event, Host } from "../model.ts";
import { optionalName, requiredName, textOrNothing } from "../payload.ts";
import { OPENCODE } from "./hook.ts";
import { outcomeOfError, outcomeOfResult, subagentIn, typedIn } from "./outcomes.ts";
import { describeTool } from "./tools.ts";

const EVENTS: Host["events"] = {
  "session.created": { role: "session-start" },
  "chat.message": { role: "prompt" },
  "tool.execute.before": { role: "start" },
  "tool.execute.after": { role: "end" },
  "message.part.updated": { role: "end" },
  "session.idle": { role: "turn-end" },
  dispose: { role: "session-end" },
};

function callOf(names: JsonObject, input: Call["input"]): Call {
  return { callId: optionalName(names, "callID"), tool: optionalName(names, "tool") ?? "unknown", input };
}

function adaptPrompt({ output }: JsonObject, base: Event): Event[] {
  const { message, parts } = objectIn(output);
  const [prompt, model] = [typedIn(parts), modelNamed(objectIn(objectIn(message).model).modelID)];
  return [prompt === undefined ? { ...base, role: "other", output: parts } : { ...base, prompt, model }];
}

function adaptResult({ input, output }: JsonObject, base: Event): Event[] {
  const [call, result] = [callOf(objectIn(input), objectIn(input).args), objectIn(output)];
  const event = endingOf(base, call, describeTool, outcomeOfResult(call.tool, result));
  const subagent = subagentIn(call.tool, result);
  return [subagent === undefined ? event : { ...event, context: { subagent_id: subagent } }];
}

/** A call that fails gets no `tool.execute.after`. Only the update of its part tells. */
function adaptPart(payload: JsonObject, base: Event): Event[] {
  const part = objectIn(objectIn(objectIn(payload.event).properties).part);
  const { status, input, error } = objectIn(part.state);
  if (part.type !== "tool" || status !== "error") return digested(payload, base);
  return [endingOf(base, callOf(part, input), describeTool, outcomeOfError(textIn(error)))];
}

const adaptEvent = byName({
  "session.created": lifecycle(),
  "chat.message": adaptPrompt,
  "tool.execute.before": ({ input, output }, base) => [
    startOf(base, callOf(objectIn(input), objectIn(output).args), describeTool),
  ],
  "tool.execute.after": adaptResult,
  "message.part.updated": adaptPart,
  "session.idle": (payload, base) => [{ ...base, closesCalls: true, reply: textOrNothing(payload.reply) }],
  dispose: lifecycle(),
});

function adapt(payload: JsonObject, name?: string): Event[] {
  if (!name) throw new Refusal("bad-event", "The hook did not name its event. Run `receipts setup opencode` again.");
  const event = objectIn(payload.event);
  const names = objectIn(name === "event" ? event.properties : payload.input);
  const info = objectIn(names.info);
  const own = optionalName(names, "sessionID") ?? optionalName(objectIn(names.part), "sessionID");
  const session = own ?? optionalName(info, "id");
  const root = optionalName(payload, "rootSessionID") ?? optionalName(info, "parentID");
  const base = eventNamed(OPENCODE.id, EVENTS, name === "event" ? requiredName(event, "type") : name, {
    sessionId: root ?? session ?? requiredName(names, "sessionID"),
    facts: root === undefined ? {} : { agent_id: session, agent_type: optionalName(payload, "agent") },
    cwd: textOrNothing(payload.directory),
  });
  const events = adaptEvent(payload, base);
  return root === undefined ? events : events.map(ofSubagent);
}

export const host: Host = {
  id: OPENCODE.id,
  name: OPENCODE.title,
  events: EVENTS,
  adapt,
  describe: describeTool,
  history: () => import("./transcript/history.ts"),
  reply: ({ verdict, context, notice }) => ({ deny: verdict?.reason, context, systemMessage: notice }),
  canAsk: false,
  protectedPaths: [/\/(?:\.config\/|\.)opencode(?:\/(?:plugins?(?:\/[^/]*)?|\*))?$/, /\/opencode\.jsonc?$/],
};
