// The agents that can be set up. The hook is compiled with this table, so a row holds only what the hook needs.
// `loadAgent` adds the rest of the description, which is hosts/ID/agent.ts.
import type { AgentHook } from "./agent-hook.ts";
import { CLAUDE_CODE } from "./claude-code/hook.ts";
import { CODEX } from "./codex/hook.ts";
import { COPILOT_CLI } from "./copilot-cli/hook.ts";
import { CURSOR } from "./cursor/hook.ts";
import { GEMINI_CLI } from "./gemini-cli/hook.ts";
import { OPENCODE } from "./opencode/hook.ts";

export const AGENTS: AgentHook[] = [CLAUDE_CODE, CODEX, GEMINI_CLI, OPENCODE, COPILOT_CLI, CURSOR];

/** The agent of a hook, or of a record of setup, that names none. */
export const DEFAULT_AGENT: AgentHook = CLAUDE_CODE;
