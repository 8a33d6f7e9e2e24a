// The boundary: a line of a transcript becomes the steps that it stands for. Most lines stand for none.

import { isObject, type JsonObject } from "../../../receipt/json.ts";
import { optionalName, requiredName, textOrNothing } from "../../payload.ts";
import { type Found, isTime } from "../../transcript/adapter.ts";
import { endingsIn, isTaskNotification } from "../outcomes.ts";
import { CLAUDE_CODE } from "../roles.ts";
import { blocksIn, type Result, resultIn, resultOf, textOf } from "./results.ts";

export type Step =
  /** A part of one of the model's messages. */
  | { kind: "turn"; messageId: string | undefined }
  /**
   * `isCopy`: a fork repeats it from the session that made it. `isAdvance`: the client noted it just before it ran,
   * ahead of the model's message, which a client that is killed may never write.
   */
  | { kind: "start"; callId: string; found: Found; isCopy: boolean; isAdvance: boolean }
  | { kind: "result"; callId: string; time: number; resultFor: (tool: string) => Result }
  /** The end of a background call. No hook hears of it before it is delivered to the model. */
  | { kind: "notification"; callId: string; time: number; result: Result; isDelivered: boolean }
  | { kind: "interruption" }
  | { kind: "prompt"; time: number; text: string }
  /** Our hook said that it could not record the prompt before this. */
  | { kind: "missed-prompt"; time: number; sessionId: string };

function timeOf({ timestamp }: JsonObject): number {
  const time = typeof timestamp === "string" ? Date.parse(timestamp) : undefined;
  if (isTime(time)) return time;
  throw new Error("Its timestamp is missing, or not a time.");
}

/** `use` is a `tool_use` block of the model's `message`. */
function startOf(row: JsonObject, use: JsonObject, message?: JsonObject): Step {
  const sessionId = optionalName(row, "requestSessionId") ?? requiredName(row, "sessionId");
  const [callId, time] = [requiredName(use, "id"), timeOf(row)];
  const found: Found = {
    agent: CLAUDE_CODE,
    sessionId,
    time,
    until: time,
    ifUnknown: "skip",
    status: "pending",
    callId,
    tool: optionalName(use, "name") ?? "unknown",
    model: message && optionalName(message, "model"),
    agentId: optionalName(row, "agentId"),
    agentType: row.agentId === undefined ? undefined : optionalName(row, "attributionAgent"),
    cwd: textOrNothing(row.cwd),
    input: use.input,
  };
  return { kind: "start", callId, found, isCopy: sessionId !== row.sessionId, isAdvance: message === undefined };
}

function assistantSteps(row: JsonObject, message: JsonObject): Step[] {
  const starts = blocksIn(message.content, "tool_use").map((use) => startOf(row, use, message));
  return [{ kind: "turn", messageId: textOrNothing(message.id) }, ...starts];
}

function notifications(row: JsonObject, text: string, isDelivered: boolean): Step[] {
  if (!isTaskNotification(text)) return [];
  return endingsIn(text).flatMap(({ callId, outcome }) => {
    if (callId === undefined) return [];
    const result = { ...resultOf(outcome), error: outcome.error };
    return { kind: "notification", callId, time: timeOf(row), result, isDelivered };
  });
}

function promptSteps(row: JsonObject, text: string): Step[] {
  return [{ kind: "prompt", time: timeOf(row), text }, ...notifications(row, text, true)];
}

function userSteps(row: JsonObject, { content }: JsonObject): Step[] {
  const results = blocksIn(content, "tool_result");
  if (results.length === 0) {
    const text = textOf(content);
    if (text.startsWith("[Request interrupted by user")) return [{ kind: "interruption" }];
    if (row.isMeta === true) return notifications(row, text, true);
    return row.timestamp === undefined ? [] : promptSteps(row, text);
  }
  const response = results.length === 1 ? row.toolUseResult : undefined;
  return results.map((block) => ({
    kind: "result",
    callId: requiredName(block, "tool_use_id"),
    time: timeOf(row),
    resultFor: (tool) => resultIn(row, block, tool, response),
  }));
}

function attachmentSteps(row: JsonObject, { type, prompt, hookEvent, content, stderr }: JsonObject): Step[] {
  if (type === "queued_command") return promptSteps(row, textOf(prompt));
  const isOurs = hookEvent === "UserPromptSubmit" && textOf(content ?? stderr).includes("receipts: ");
  return isOurs ? [{ kind: "missed-prompt", time: timeOf(row), sessionId: requiredName(row, "sessionId") }] : [];
}

/** Throws if the line should stand for a step and can't. */
export function stepsIn(row: JsonObject): Step[] {
  const { type, message, attachment } = row;
  if (type === "assistant" && isObject(message)) return assistantSteps(row, message);
  if (type === "user" && isObject(message)) return userSteps(row, message);
  if (type === "call-started") return [startOf(row, { id: row.toolUseId, name: row.name, input: row.input })];
  if (type === "attachment" && isObject(attachment)) return attachmentSteps(row, attachment);
  if (type === "queue-operation" && row.operation === "enqueue") return notifications(row, textOf(row.content), false);
  return [];
}
