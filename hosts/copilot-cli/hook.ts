import {
  type AgentHook,
  type EventNames,
  EXIT_BLOCKED,
  EXIT_FAILED,
  type HookExit,
  type MissedEvent,
  type PayloadStrings,
  textAt,
} from "../agent-hook.ts";

function namesIn(payload: PayloadStrings): EventNames {
  return {
    session: textAt(payload, payload.has("parentAgentId") ? "parentAgentId" : "sessionId"),
    event: "",
    tool: textAt(payload, "toolName"),
    calls: [],
    transcript: textAt(payload, "transcriptPath"),
  };
}

/** To another agent's hook it sends that agent's format, but with a time, and with no transcript or its own. */
function isSenderOf(payload: PayloadStrings): boolean {
  const transcript = textAt(payload, "transcript_path");
  return payload.has("timestamp") && (transcript === "" || transcript.endsWith("/events.jsonl"));
}

/** Before a call, any failure denies it, and stderr is not shown. */
function exitFor(missed: MissedEvent): HookExit {
  if (!missed.blocks) return { stdout: "", code: missed.event === "preToolUse" ? 0 : EXIT_FAILED };
  const denial = { permissionDecision: "deny", permissionDecisionReason: missed.line };
  return { stdout: `${JSON.stringify(denial)}\n`, code: EXIT_BLOCKED };
}

/** The reply. The client writes its transcript with a delay, and has caught up once that says that this hook began. */
function lineToAdd(event: string, payload: PayloadStrings, lastLineWith: (text: string) => string): string | undefined {
  if (event !== "agentStop" || payload.has("parentAgentId")) return "";
  const hasCaughtUp = lastLineWith('"hookType":"agentStop"').startsWith('{"type":"hook.start"');
  return hasCaughtUp ? lastLineWith('{"type":"assistant.message",') : undefined;
}

export const COPILOT_CLI: AgentHook = {
  id: "copilot-cli",
  title: "Copilot CLI",
  nestedMembers: [],
  namesIn,
  isSenderOf,
  exitFor,
  lineToAdd,
};
