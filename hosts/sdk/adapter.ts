import type { JsonObject } from "../../receipt/json.ts";
import { STATUSES } from "../../receipt/types.ts";
import type { Event } from "../model.ts";
import { oneOf, optionalName, optionalText, requiredName } from "../payload.ts";

/** A `ToolCall` of the emitter library. */
export function adaptSdk(call: JsonObject): Event[] {
  const error = optionalText(call, "error");
  const implied = error === undefined ? "success" : "failure";
  const status = call.status === undefined ? implied : oneOf(call, "status", STATUSES);
  return [
    {
      role: status === "pending" ? "start" : "end",
      channel: "sdk",
      name: "call",
      status,
      sessionId: requiredName(call, "sessionId"),
      callId: optionalName(call, "callId"),
      tool: requiredName(call, "tool"),
      facts: { agent_id: optionalName(call, "agentId"), agent_type: optionalName(call, "agentType") },
      input: call.input,
      output: call.output,
      error,
      cwd: optionalText(call, "cwd"),
    },
  ];
}
