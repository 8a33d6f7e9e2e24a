// Store format 1 knew no agent but Claude Code, and signed its words in place of the model's.

import type { Json } from "../../receipt/json.ts";
import type { Receipt, Role, Runtime } from "../../receipt/types.ts";
import { type Action, kindOfEvent } from "../model.ts";
import { CLAUDE_CODE, EVENTS } from "./roles.ts";
import { describeTool } from "./tools.ts";

export const FORMAT_1_AGENT = CLAUDE_CODE;
/** Where kept arguments name the file of a call. */
export const FORMAT_1_PATHS = ["$.input.file_path", "$.input.notebook_path"];

export function roleInFormat1({ issuer, credentialSubject }: Receipt): Role {
  const { channel, event, ending, tool_name: tool } = issuer.runtime;
  const hasId = credentialSubject.correlation_id !== undefined;
  if (channel === "daemon") return "other";
  if (channel === "sdk" || channel === "mcp") {
    if (!hasId && tool === undefined) return "other";
    return credentialSubject.outcome.status === "pending" && !ending ? "start" : "end";
  }
  const { role } = kindOfEvent(EVENTS, event);
  // The endings that a notification or a session's end brought have that event's name.
  return event === "call" || (hasId && (role === "prompt" || role === "session-end")) ? "end" : role;
}

export function actionsInFormat1(
  { channel, tool_name: tool }: Pick<Runtime, "channel" | "tool_name">,
  input?: Json,
): Action[] {
  if (tool === undefined || channel === "daemon") return [];
  return describeTool(tool, input).actions ?? [];
}
