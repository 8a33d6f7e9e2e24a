import { type AgentHook, silentExit, textAt, usualNames } from "../agent-hook.ts";

export const GEMINI_CLI: AgentHook = {
  id: "gemini-cli",
  title: "Gemini CLI",
  nestedMembers: [],
  namesIn: usualNames,
  // `gemini hooks migrate` copies another agent's hooks.
  isSenderOf: (payload) => payload.has("timestamp") && textAt(payload, "transcript_path").includes("/chats/"),
  // Anything on stdout would be read in place of the exit code and stderr.
  exitFor: silentExit,
};
