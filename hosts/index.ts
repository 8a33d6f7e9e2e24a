import type { JsonObject } from "../receipt/json.ts";
import { adaptClaudeCode } from "./claude-code/adapter.ts";
import { adaptMcp, adaptMcpTools } from "./mcp/adapter.ts";
import type { Event } from "./model.ts";
import { adaptSdk } from "./sdk/adapter.ts";
import { adaptTranscript } from "./transcript/adapter.ts";

/** By the kind of frame that carries each host's payload. An adapter is pure, since it may run in a worker. */
export const HOSTS = {
  "claude-code": adaptClaudeCode,
  mcp: adaptMcp,
  "mcp-tools": adaptMcpTools,
  sdk: adaptSdk,
  transcript: adaptTranscript,
} satisfies Record<string, (payload: JsonObject) => Event[]>;

export type Host = keyof typeof HOSTS;
