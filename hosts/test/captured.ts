// The payloads that each real client sent to its hooks, and Cursor's as its documentation has them.
import { readdirSync, readFileSync } from "node:fs";
import { shared } from "../../test-support/shared.ts";

export const folderOf = (agent: string) => `${agent === "claude-code" ? "" : "hosts/"}${agent}/payloads`;

/** The frame's kind, as the hook would send it. */
function kindOf(agent: string, name: string) {
  if (agent === "copilot-cli") return `${agent}/${name.split(".")[0]}`;
  return agent === "opencode" ? `${agent}/${/^(event|chat\.message|tool\.execute\.\w+)/.exec(name)![0]}` : agent;
}

const cursor = (hook_event_name: string, more = {}) => ({
  conversation_id: "c1",
  generation_id: "g1",
  model: "a-model",
  cursor_version: "2.4",
  workspace_roots: ["/home/user/project"],
  user_email: "dev@example.com",
  transcript_path: null,
  hook_event_name,
  ...more,
});
const shell = { tool_name: "Shell", tool_input: { command: "make" }, tool_use_id: "t1" };
const CURSOR = {
  sessionStart: cursor("sessionStart"),
  beforeSubmitPrompt: cursor("beforeSubmitPrompt", { prompt: "Check the notes." }),
  "postToolUse.exit0": cursor("postToolUse", { ...shell, tool_output: '{"exitCode":0,"stdout":"ok"}' }),
  "postToolUse.exit2": cursor("postToolUse", { ...shell, tool_output: '{"exitCode":2,"stdout":"no"}' }),
  "postToolUse.no_code": cursor("postToolUse", { ...shell, tool_output: "ok" }),
  "postToolUse.write": cursor("postToolUse", {
    tool_name: "Write",
    tool_input: { file_path: "new.txt", content: "hello\n" },
    tool_output: "{}",
  }),
  "postToolUse.mcp": cursor("postToolUse", { tool_name: "MCP:echo", tool_input: '{"text":"hi"}', tool_output: "{}" }),
  "postToolUseFailure.denied": cursor("postToolUseFailure", { ...shell, failure_type: "permission_denied" }),
  afterAgentResponse: cursor("afterAgentResponse", { text: "done" }),
  stop: cursor("stop", { status: "completed" }),
  sessionEnd: cursor("sessionEnd", { reason: "completed" }),
};

export function payloadsOf(agent: string): { name: string; kind: string; payload: any }[] {
  if (agent === "cursor") return Object.entries(CURSOR).map(([name, payload]) => ({ name, kind: agent, payload }));
  return readdirSync(shared(folderOf(agent))).map((file) => {
    const name = file.replace(/\.json$/, "");
    const payload = JSON.parse(readFileSync(shared(`${folderOf(agent)}/${file}`), "utf8"));
    return { name, kind: kindOf(agent, name), payload };
  });
}
