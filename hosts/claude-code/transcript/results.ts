// How a transcript says that a call ended.

import { isObject, type Json, type JsonObject } from "../../../receipt/json.ts";
import type { CallEnding } from "../../model.ts";
import type { Found } from "../../transcript/adapter.ts";
import { outcomeOfResponse, refusalIn } from "../outcomes.ts";

export interface Result extends Pick<Found, "background" | "cause" | "error" | "output" | "status"> {
  /** The client did not run the call. */
  wasRefused?: boolean;
}

/** A subagent's transcript has only the text of a result, so that has to tell when the call went on. */
const WENT_ON =
  /^(Command (running in background with ID|was manually backgrounded|[^\n]{0,80}moved to the background \(ID)|Async agent launched)/;

export function blocksIn(content: Json | undefined, type: string): JsonObject[] {
  return Array.isArray(content) ? content.filter(isObject).filter((block) => block.type === type) : [];
}

/** The text of a message's or a result's content, which is a string or a list of blocks. */
export function textOf(content: Json | undefined): string {
  if (typeof content === "string") return content;
  return blocksIn(content, "text")
    .flatMap(({ text }) => (typeof text === "string" ? text : []))
    .join("\n");
}

export function resultOf({ status, facts: { background, cause } }: CallEnding, output?: Json): Result {
  return { status, background, cause, output };
}

function failureIn({ toolCallEnded: ended, permissionDecision: permission }: JsonObject, error: string): Result {
  // An interrupted call is worded as one that the user refused.
  if (ended === "stopped_during_run" || ended === "stopped_before_run") {
    return { status: "failure", cause: "cancelled", error, wasRefused: ended === "stopped_before_run" };
  }
  const cause = refusalIn(error) ?? (isObject(permission) && permission.decision === "reject" ? "denied" : undefined);
  return { status: "failure", cause, error, wasRefused: cause !== undefined };
}

/** `response` is what the tool returned, where the row that holds the block says so. */
export function resultIn(row: JsonObject, block: JsonObject, tool: string, response: Json | undefined): Result {
  const text = textOf(block.content);
  if (block.is_error === true) return failureIn(row, text);
  if (response !== undefined) return resultOf(outcomeOfResponse(response), response);
  const wentOn = ["Bash", "PowerShell", "Agent", "Task"].includes(tool) && WENT_ON.test(text);
  return { status: wentOn ? "pending" : "success", background: wentOn || undefined, output: block.content };
}
