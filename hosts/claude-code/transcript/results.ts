// How a transcript says that a call ended.

import { isObject, type Json, type JsonObject } from "../../../receipt/json.ts";
import { objectIn, textAt, textIn } from "../../arguments.ts";
import { exited, failed, inBackground, succeeded } from "../../outcomes.ts";
import type { Result, Start, TaskEnding } from "../../transcript/steps.ts";
import { outcomeOfResponse, outcomeOfTask, refusalIn, subagentIn } from "../outcomes.ts";

type Call = Pick<Start, "input" | "tool">;

/** A subagent's transcript has only the text of a result, so that has to tell when the call went on. */
const WENT_ON =
  /^(Command (running in background with ID|was manually backgrounded|[^\n]{0,80}moved to the background \(ID)|Async agent launched)/;
const MAY_GO_ON = new Set(["Bash", "PowerShell", "Agent", "Task"]);
const ASKS_STATUS = new Set(["TaskOutput", "BashOutput", "AgentOutputTool"]);
const STOPS_TASK = new Set(["TaskStop", "KillShell", "KillBash"]);

/** The client sends no notification for a task whose end the model has asked after, or brought about. */
function endingsLearntBy({ tool, input }: Call, response: Json | undefined, text: string): TaskEnding[] {
  const taskId = textAt(objectIn(input), "task_id", "bash_id", "shell_id", "agentId");
  if (STOPS_TASK.has(tool)) return [{ taskId, outcome: failed(undefined, "cancelled") }];
  // What follows these fields is the task's own output.
  const head = text.slice(0, 1024).split(/<(?:output|stdout|stderr|result)>/, 1)[0] ?? "";
  const field = (name: string): string | undefined => new RegExp(`<${name}>([^<]+)</${name}>`).exec(head)?.[1];
  const task = objectIn(objectIn(response).task ?? response);
  const [status, code] = [task.status ?? field("status"), Number(task.exitCode ?? field("exit_code"))];
  const hasCode = Number.isInteger(code) && (status === "completed" || (status === "failed" && code !== 0));
  const outcome = hasCode ? { ...exited(code, ""), output: undefined } : outcomeOfTask(status);
  return outcome ? [{ taskId, outcome }] : [];
}

function failureIn({ toolCallEnded: ended, permissionDecision: permission }: JsonObject, error: string): Result {
  // An interrupted call is worded as one that the user refused.
  if (ended === "stopped_during_run" || ended === "stopped_before_run") {
    return { outcome: failed(error, "cancelled"), isReportedLate: ended === "stopped_before_run" };
  }
  const cause = refusalIn(error) ?? (isObject(permission) && permission.decision === "reject" ? "denied" : undefined);
  // A hook reports a call that was not run only when the rest of its message is done.
  return { outcome: failed(error, cause), isReportedLate: cause !== undefined };
}

/** `response` is what the tool returned, where the row that holds the block says so. */
export function resultIn(row: JsonObject, block: JsonObject, call: Call, response: Json | undefined): Result {
  const text = textIn(block.content);
  if (block.is_error === true) return failureIn(row, text);
  const wentOn = response === undefined && MAY_GO_ON.has(call.tool) && WENT_ON.test(text);
  const outcome =
    response === undefined ? (wentOn ? inBackground : succeeded)(block.content) : outcomeOfResponse(response);
  const taskId =
    outcome.facts.background &&
    (textAt(objectIn(response), "backgroundTaskId", "agentId") ?? /(?:ID|agentId): ([\w-]+)/.exec(text)?.[1]);
  const isOfTask = ASKS_STATUS.has(call.tool) || STOPS_TASK.has(call.tool);
  const endings = isOfTask ? endingsLearntBy(call, response, text) : undefined;
  return { outcome, taskId, subagentId: subagentIn(response), endings };
}
