/** A request names no session. The daemon finds it from the hook that has reported the same call id. */
export function readClaudeCodeMeta(meta: Record<string, unknown>): { callId: unknown } {
  return { callId: meta["claudecode/toolUseId"] };
}
