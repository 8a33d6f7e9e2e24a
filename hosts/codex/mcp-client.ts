/** Another client may have a `sessionId` too, and mean something else by it. So that counts only beside Codex's own member. */
export function readCodexMeta(meta: Record<string, unknown>): { callId: unknown; session: unknown } {
  return { callId: meta.callId, session: "x-codex-turn-metadata" in meta ? meta.sessionId : undefined };
}
