// How Claude Code says that a call ended. Hooks and transcripts use the same words.
import { isObject, type Json } from "../../receipt/json.ts";
import type { FailureCause } from "../../receipt/types.ts";
import { causeIn, failed, inBackground, type Outcome, type Refusals, succeeded } from "../outcomes.ts";
import type { TaskEnding } from "../transcript/steps.ts";

const REFUSALS: Refusals = [
  [/^(<tool_use_error>)?(Cancelled|Sibling tool call errored|\[Request interrupted by user)/, "cancelled"],
  [/^<tool_use_error>[^\n]{0,200}denied by your permission settings/, "denied"],
  [/^<tool_use_error>/, "invalid"],
  [/^Claude requested permissions to /, "denied"],
  [/^This (Bash )?command (requires approval|contains multiple operations)/, "denied"],
  [/^Permission (to (use|read|edit|write) |for this )[\s\S]*?(has been|was) denied/, "denied"],
  [/^PreToolUse:\S+ hook (error|blocked|stopped)|^Hook PreToolUse:\S+ (denied|asked)/, "denied"],
  [/^The user doesn't want to (proceed with this tool use|take this action)/, "denied"],
  [/^[^\n]{1,500} was blocked\. For security, Claude Code may only /, "denied"],
];

/** The cause, where a result's text shows that the host did not run the call. */
export function refusalIn(text: string): FailureCause | undefined {
  return causeIn(REFUSALS, text);
}

/** Of a call whose tool returned this response without an error. */
export function outcomeOfResponse(output: Json | undefined): Outcome {
  if (!isObject(output)) return succeeded(output);
  if (typeof output.backgroundTaskId === "string" || output.isAsync === true) return inBackground(output);
  if (output.interrupted === true) return { ...failed(undefined, "cancelled"), output };
  return output.isError === true ? { ...failed(), output } : succeeded(output);
}

/** `undefined` for a background task that is still running. */
export function outcomeOfTask(status: Json | undefined, summary?: string): Outcome | undefined {
  if (status === "completed") return succeeded();
  if (status === "failed") return failed(summary);
  return status === "killed" || status === "stopped" ? failed(summary, "cancelled") : undefined;
}

export function isTaskNotification(prompt: string): boolean {
  return /^\s*<task-notification>/.test(prompt);
}

/** The background calls that a notification ends. Only each block's own head is read, not the result that it quotes. */
export function endingsIn(notification: string): TaskEnding[] {
  return notification.split(/<\/task-notification>\s*<task-notification>/).flatMap((block) => {
    const head = block.slice(0, 8192).split("<result>", 1)[0] ?? "";
    const field = (name: string): string | undefined => new RegExp(`<${name}>([^<]{1,1024})</${name}>`).exec(head)?.[1];
    const outcome = outcomeOfTask(field("status"), field("summary"));
    return outcome ? [{ callId: field("tool-use-id"), taskId: field("task-id"), outcome }] : [];
  });
}

/** Only the response of the call that started a subagent ties the two together. */
export function subagentIn(response: Json | undefined): string | undefined {
  return isObject(response) && typeof response.agentId === "string" ? response.agentId : undefined;
}
