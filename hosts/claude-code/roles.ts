import type { Host } from "../model.ts";

export const CLAUDE_CODE = "claude-code";

export const EVENTS = {
  SessionStart: { role: "session-start" },
  UserPromptSubmit: { role: "prompt" },
  PreToolUse: { role: "start" },
  PostToolUse: { role: "end" },
  PostToolUseFailure: { role: "end" },
  PermissionDenied: { role: "end" },
  PostToolBatch: { role: "end", onlyIf: "not-ended" },
  SubagentStart: { role: "other" },
  SubagentStop: { role: "other" },
  ConfigChange: { role: "settings-change" },
  Stop: { role: "turn-end" },
  SessionEnd: { role: "session-end" },
} satisfies Host["events"];
