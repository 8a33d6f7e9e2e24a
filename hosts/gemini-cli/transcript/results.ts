// How a transcript says that a call ended.
import type { JsonObject } from "../../../receipt/json.ts";
import { objectIn, objectsIn, textIn } from "../../arguments.ts";
import { causeIn, exited, failed, type Refusals } from "../../outcomes.ts";
import { optionalName } from "../../payload.ts";
import type { Result, TaskEnding } from "../../transcript/steps.ts";
import { outcomeOf } from "../outcomes.ts";

const REFUSALS: Refusals = [
  [/^Tool execution (blocked: |denied by policy|for "[^\n]*" (denied|requires user confirmation))/, "denied"],
  [/^\[Operation Cancelled\] (Reason: )?User denied/, "denied"],
  [/^\[Operation Cancelled\]/, "cancelled"],
  [/^params[ /]|^Tool "[^\n]*" not found|^Path not in workspace/, "invalid"],
];

/** The list quotes each command, which could hold such a line. So a process counts only if it is named once. */
function endingsInList(list: string): TaskEnding[] {
  const rows = list
    .split(/^- \[PID /m)
    .slice(1)
    .map((row) => ({ row, taskId: /^\d*/.exec(row)?.[0] }));
  return rows.flatMap(({ row, taskId }) => {
    const [, code] = /^\d+\] EXITED: `.*` \(Exit Code: (\d+)\)\s*$/s.exec(row) ?? [];
    const isOnly = rows.filter((other) => other.taskId === taskId).length === 1;
    return code !== undefined && isOnly ? [{ taskId, outcome: exited(Number(code), "") }] : [];
  });
}

/** `undefined` while the call is still to run, or running. */
export function resultOf(tool: string, call: JsonObject): Result | undefined {
  const response = objectIn(objectIn(objectsIn(call.result)[0]?.functionResponse).response);
  if (call.status === "error" || call.status === "cancelled") {
    const error = textIn(response.error) || textIn(call.resultDisplay);
    const cause = causeIn(REFUSALS, error) ?? (call.status === "cancelled" ? "cancelled" : undefined);
    // Nothing sets apart all the errors that the client finds before it runs a hook.
    return { outcome: failed(error || undefined, cause), hasNoHook: cause !== "denied" };
  }
  if (call.status !== "success") return undefined;
  const text = textIn(response.output);
  const outcome = outcomeOf(tool, { llmContent: response.output ?? call.result, returnDisplay: call.resultDisplay });
  return {
    outcome,
    taskId: outcome.facts.background && /\(PID: (\d+)\)/.exec(text)?.[1],
    subagentId: optionalName(call, "agentId"),
    endings: tool === "list_background_processes" ? endingsInList(text) : undefined,
  };
}
