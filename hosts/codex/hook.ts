import { type AgentHook, type EventNames, type PayloadStrings, silentExit, textAt, usualNames } from "../agent-hook.ts";

/** The transcript knows a patch that was sent through the shell only by the command's id. */
function namesIn(payload: PayloadStrings): EventNames {
  const names = usualNames(payload);
  const command = textAt(payload, "parent_tool_use_id");
  return names.tool === "apply_patch" && command !== "" ? { ...names, calls: [command] } : names;
}

/** A command's exit code is only there. Its output can't hold this text, since the quotes would be escaped. */
function lineToAdd(event: string, payload: PayloadStrings, lastLineWith: (text: string) => string): string | undefined {
  if (event !== "PostToolUse" || textAt(payload, "tool_name") !== "Bash") return "";
  return lastLineWith(`"type":"CommandExecution","id":${JSON.stringify(textAt(payload, "tool_use_id"))}`);
}

export const CODEX: AgentHook = {
  id: "codex",
  title: "Codex",
  nestedMembers: [],
  namesIn,
  isSenderOf: () => false,
  exitFor: silentExit,
  lineToAdd,
  // Another client may have a `sessionId` too, and mean something else by it.
  mcpMeta: { call: "callId", session: "sessionId", signature: "x-codex-turn-metadata" },
};
