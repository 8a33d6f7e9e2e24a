// What agents say about a call in the `_meta` of an MCP request. The proxy loads this, so it needs no library.
import { LIMITS } from "../emitter-sdk/limits.ts";
import { readClaudeCodeMeta } from "./claude-code/mcp-client.ts";
import { readCodexMeta } from "./codex/mcp-client.ts";

type Meta = Record<string, unknown>;

const MCP_CLIENTS: ((meta: Meta) => { callId: unknown; session?: unknown })[] = [readClaudeCodeMeta, readCodexMeta];

function isName(value: unknown): value is string {
  return typeof value === "string" && value.trim() !== "" && value.length <= LIMITS.nameLength;
}

/** The ids by which the agent's hooks know the call and its session, as far as the request has them. */
export function idsInMeta(meta: Meta): { callId?: string; session?: string } {
  for (const read of MCP_CLIENTS) {
    const { callId, session } = read(meta);
    if (isName(callId)) return { callId, session: isName(session) ? session : undefined };
  }
  return {};
}
