import type { JsonObject } from "../../receipt/json.ts";
import { STATUSES } from "../../receipt/types.ts";
import { DEFAULT_HOST } from "../index.ts";
import type { Event, Source } from "../model.ts";
import { oneOf, optionalName, optionalText, requiredName } from "../payload.ts";

/** A tool that has the name of one of the default agent's is taken to do the same. Of any other, every argument is kept. */
function describe(tool: string, { input, output }: JsonObject): Pick<Event, "actions" | "keptArguments"> {
  const described = DEFAULT_HOST.describe(tool, input, output);
  return described.actions?.[0]?.kind === "other" ? { actions: described.actions } : described;
}

/** A `ToolCall` of the emitter library. */
function adapt(call: JsonObject): Event[] {
  const error = optionalText(call, "error");
  const implied = error === undefined ? "success" : "failure";
  const status = call.status === undefined ? implied : oneOf(call, "status", STATUSES);
  const tool = requiredName(call, "tool");
  return [
    {
      role: status === "pending" ? "start" : "end",
      channel: "sdk",
      name: "call",
      status,
      sessionId: requiredName(call, "sessionId"),
      callId: optionalName(call, "callId"),
      tool,
      ...describe(tool, call),
      facts: { agent_id: optionalName(call, "agentId"), agent_type: optionalName(call, "agentType") },
      input: call.input,
      output: call.output,
      error,
      cwd: optionalText(call, "cwd"),
    },
  ];
}

export const library: Source = { id: "sdk", adapt };
