import {
  type AgentHook,
  type EventNames,
  EXIT_FAILED,
  type HookExit,
  type MissedEvent,
  type PayloadStrings,
  silentExit,
  textAt,
  textsAt,
  usualNames,
} from "../agent-hook.ts";

const CALLS_OF_BATCH = "tool_calls.tool_use_id";
const NOTIFICATION = "<task-notification>";

/** Only the first id of each notification is the client's: what follows it quotes the task's output. */
function callsInNotifications(prompt: string): string[] {
  const calls: string[] = [];
  if (!prompt.startsWith(NOTIFICATION)) return calls;
  for (const notification of prompt.split(NOTIFICATION)) {
    const tail = notification.split("<tool-use-id>")[1] ?? "";
    const end = tail.indexOf("<");
    if (end > 0) calls.push(tail.slice(0, end));
  }
  return calls;
}

function namesIn(payload: PayloadStrings): EventNames {
  const names = usualNames(payload);
  const notified = callsInNotifications(textAt(payload, "prompt"));
  return { ...names, calls: [...names.calls, ...textsAt(payload, CALLS_OF_BATCH), ...notified] };
}

/** The user sees a `systemMessage`, but stderr only in the transcript. At SessionEnd the client takes no JSON. */
function exitFor(missed: MissedEvent): HookExit {
  if (missed.blocks || missed.event === "SessionEnd") return silentExit(missed);
  return { stdout: `${JSON.stringify({ systemMessage: missed.line })}\n`, code: EXIT_FAILED };
}

export const CLAUDE_CODE: AgentHook = {
  id: "claude-code",
  title: "Claude Code",
  nestedMembers: [CALLS_OF_BATCH],
  namesIn,
  isSenderOf: () => false,
  isMidSession: (payload) => textAt(payload, "source") === "compact",
  exitFor,
  mcpMeta: { call: "claudecode/toolUseId", session: "", signature: "" },
};
