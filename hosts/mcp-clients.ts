// What agents say about a call in the `_meta` of an MCP request. The proxy loads this, so it needs no library.
import { LIMITS } from "../emitter-sdk/limits.ts";
import { AGENTS } from "./agents.ts";

function nameIn(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() !== "" && value.length <= LIMITS.nameLength ? value : undefined;
}

/** The ids by which the agent's hooks know the call and its session, as far as the request has them. */
export function idsInMeta(meta: Record<string, unknown>): { callId?: string; session?: string } {
  for (const { mcpMeta: members } of AGENTS) {
    const callId = members && nameIn(meta[members.call]);
    if (callId) return { callId, session: members.signature in meta ? nameIn(meta[members.session]) : undefined };
  }
  return {};
}
