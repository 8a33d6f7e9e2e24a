// A new agent is a folder beside this file, and a row here. The hook is compiled with this table, so a row holds only
// what the hook needs. The other parts are loaded from the folder by the row's id: `adapter.ts` for the daemon, and
// `agent.ts` for setup.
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
