import { type AgentHook, silentExit, usualNames } from "../agent-hook.ts";

export const CODEX: AgentHook = {
  id: "codex",
  title: "Codex",
  nestedMembers: [],
  namesIn: usualNames,
  isSenderOf: () => false,
  exitFor: silentExit,
};
