import { type AgentHook, silentExit, textAt, usualNames } from "../agent-hook.ts";

export const CURSOR: AgentHook = {
  id: "cursor",
  title: "Cursor",
  nestedMembers: [],
  namesIn: (payload) => ({ ...usualNames(payload), session: textAt(payload, "conversation_id") }),
  isSenderOf: (payload) =>
    payload.has("cursor_version") || (payload.has("conversation_id") && payload.has("generation_id")),
  // JSON of a shape that Cursor does not know would block.
  exitFor: silentExit,
};
