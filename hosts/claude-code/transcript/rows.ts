// The boundary: a line of a transcript becomes the steps that it stands for.

import { isObject, type Json, type JsonObject } from "../../../receipt/json.ts";
import { objectsIn, textIn } from "../../arguments.ts";
import { optionalName, requiredName, textOrNothing } from "../../payload.ts";
import { type Author, type Step, timeIn } from "../../transcript/steps.ts";
import { endingsIn, isTaskNotification } from "../outcomes.ts";
import { resultIn } from "./results.ts";

/** What the client itself writes in the user's name, and what the user ran without the model. */
const NOT_TYPED = /^\s*<(?:local-command-|bash-(?:input|stdout|stderr)>|system-reminder>|command-name>)/;
/** A command that stands for a prompt begins with its message, and one that the client handles itself with its name. */
const COMMAND =
  /^\s*<command-message>[^<]*<\/command-message>\s*<command-name>([^<]*)<\/command-name>\s*(?:<command-args>(.*)<\/command-args>)?/s;

const blocksIn = (content: Json | undefined, type: string): JsonObject[] =>
  objectsIn(content).filter((block) => block.type === type);

const isSubagents = (row: JsonObject): boolean => row.agentId !== undefined || row.isSidechain === true;

function authorOf(row: JsonObject, message?: JsonObject): Author {
  return {
    sessionId: optionalName(row, "requestSessionId") ?? requiredName(row, "sessionId"),
    model: message && optionalName(message, "model"),
    agentId: optionalName(row, "agentId"),
    agentType: row.agentId === undefined ? undefined : optionalName(row, "attributionAgent"),
    cwd: textOrNothing(row.cwd),
  };
}

/** `use` is a `tool_use` block of the model's `message`. */
function startOf(row: JsonObject, use: JsonObject, message?: JsonObject): Step {
  const author = authorOf(row, message);
  return {
    kind: "start",
    author,
    callId: requiredName(use, "id"),
    time: timeIn(row.timestamp),
    tool: optionalName(use, "name") ?? "unknown",
    input: use.input,
    isCopy: author.sessionId !== row.sessionId,
    isAdvance: message === undefined,
  };
}

function assistantSteps(row: JsonObject, message: JsonObject): Step[] {
  const starts = blocksIn(message.content, "tool_use").map((use) => startOf(row, use, message));
  if (row.timestamp === undefined) return starts;
  const time = timeIn(row.timestamp);
  const part: Step = {
    kind: "message",
    time,
    id: textOrNothing(message.id),
    sessionId: optionalName(row, "requestSessionId"),
  };
  const mayEndTurn = starts.length === 0 && message.stop_reason !== "tool_use" && message.model !== "<synthetic>";
  const text = mayEndTurn && !isSubagents(row) ? textIn(message.content) : "";
  if (text === "") return [part, ...starts];
  return [part, { kind: "text", author: authorOf(row, message), time, text, id: textOrNothing(row.uuid) }];
}

function notifications(row: JsonObject, text: string, isQueued = false): Step[] {
  if (!isTaskNotification(text)) return [];
  const endings = endingsIn(text).map(
    (ending): Step => ({ kind: "task-end", time: timeIn(row.timestamp), isQueued, ...ending }),
  );
  return isQueued ? endings : [{ kind: "turn-end" }, ...endings];
}

function promptSteps(row: JsonObject, written: string): Step[] {
  if (isTaskNotification(written)) return notifications(row, written);
  const isClients = row.isMeta === true || row.isCompactSummary === true || NOT_TYPED.test(written);
  if (isClients || isSubagents(row) || row.timestamp === undefined) return [];
  const text = COMMAND.exec(written)?.slice(1).join(" ").trim() ?? written;
  return [{ kind: "prompt", author: authorOf(row), time: timeIn(row.timestamp), text, id: textOrNothing(row.uuid) }];
}

function userSteps(row: JsonObject, { content }: JsonObject): Step[] {
  const results = blocksIn(content, "tool_result");
  if (results.length === 0) {
    const text = textIn(content);
    return text.startsWith("[Request interrupted by user") ? [{ kind: "interruption" }] : promptSteps(row, text);
  }
  const response = results.length === 1 ? row.toolUseResult : undefined;
  return results.map((block) => ({
    kind: "result",
    callId: requiredName(block, "tool_use_id"),
    time: timeIn(row.timestamp),
    resultFor: (call) => resultIn(row, block, call, response),
  }));
}

/** Where our hook failed on a prompt, the line that says so shows until when it may have run. */
function attachmentSteps(row: JsonObject, { type, prompt, hookEvent, content, stderr }: JsonObject): Step[] {
  if (type === "queued_command") return promptSteps(row, textIn(prompt));
  const isOurs = hookEvent === "UserPromptSubmit" && textIn(content ?? stderr).includes("receipts: ");
  return isOurs
    ? [{ kind: "message", time: timeIn(row.timestamp), sessionId: optionalName(row, "requestSessionId") }]
    : [];
}

export function stepsIn(row: JsonObject): Step[] {
  const { type, message, attachment } = row;
  if (type === "assistant" && isObject(message)) return assistantSteps(row, message);
  if (type === "user" && isObject(message)) return userSteps(row, message);
  if (type === "call-started") return [startOf(row, { id: row.toolUseId, name: row.name, input: row.input })];
  if (type === "attachment" && isObject(attachment)) return attachmentSteps(row, attachment);
  if (type === "queue-operation" && row.operation === "enqueue") return notifications(row, textIn(row.content), true);
  return [];
}
