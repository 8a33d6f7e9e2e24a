// How Claude Code says that a call ended. Hooks and transcripts use the same words.
import { isObject, type Json, type JsonObject } from "../../receipt/json.ts";
import type { FailureCause } from "../../receipt/types.ts";
import type { CallEnding } from "../model.ts";

/** Each is anchored at the start, so that a result which merely quotes one is not taken for it. */
const REFUSALS: readonly [RegExp, FailureCause][] = [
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
  return REFUSALS.find(([wording]) => wording.test(text))?.[1];
}

/** The outcome of a call whose tool returned this response without an error. */
export function endingOfResponse(response: Json | undefined): CallEnding {
  if (!isObject(response)) return { status: "success", facts: {} };
  if (typeof response.backgroundTaskId === "string" || response.isAsync === true) {
    return { status: "pending", facts: { background: true } };
  }
  if (response.interrupted === true) return { status: "failure", facts: { cause: "cancelled" } };
  return { status: response.isError === true ? "failure" : "success", facts: {} };
}

const TASK_OUTCOMES = new Map<string | undefined, CallEnding>([
  ["completed", { status: "success", facts: {} }],
  ["failed", { status: "failure", facts: {} }],
  ["killed", { status: "failure", facts: { cause: "cancelled" } }],
  ["stopped", { status: "failure", facts: { cause: "cancelled" } }],
]);

export interface TaskEnding extends CallEnding {
  callId: string;
  summary: string | undefined;
}

export function isTaskNotification(prompt: string): boolean {
  return /^\s*<task-notification>/.test(prompt);
}

/** The background calls that a notification ends. Only each block's own head is read, not the result that it quotes. */
export function endingsIn(notification: string): TaskEnding[] {
  return notification.split(/<\/task-notification>\s*<task-notification>/).flatMap((block) => {
    const head = block.slice(0, 8192).split("<result>", 1)[0] ?? "";
    const field = (name: string): string | undefined => new RegExp(`<${name}>([^<]{1,1024})</${name}>`).exec(head)?.[1];
    const [callId, outcome] = [field("tool-use-id"), TASK_OUTCOMES.get(field("status"))];
    return callId === undefined || !outcome ? [] : [{ ...outcome, callId, summary: field("summary") }];
  });
}

/** Only the response of the call that started a subagent ties the two together. */
export function subagentIn(response: Json | undefined): JsonObject | undefined {
  return isObject(response) && typeof response.agentId === "string" ? { subagent_id: response.agentId } : undefined;
}
