// The hook and the daemon together, on what an agent leaves out of its payloads.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { HOOK, Home, run } from "../../test-support/home.ts";

const home = await Home.started(t);
const send = (payload: object, ...flags: string[]) =>
  run([...HOOK, "--host", ...flags], { env: home.env, input: JSON.stringify(payload) });
const transcript = join(home.folder, "transcript.jsonl");

t.test("a command's exit code is taken from Codex's transcript as the command ends", async (t) => {
  const line = (id, exit_code, aggregated_output = "") =>
    `${JSON.stringify({ payload: { item: { type: "CommandExecution", id, aggregated_output, exit_code } } })}\n`;
  const lines = [
    line("first", 0),
    line("long", 3, "é".repeat(100_000)),
    line("quoted", 1),
    line("x", 0, line("quoted", 0)),
  ];
  writeFileSync(transcript, lines.join("") + line("torn", 0).slice(0, -1));
  for (const [tool_use_id, transcript_path = transcript] of [
    ["first"],
    ["long"],
    ["quoted"],
    ["torn"],
    ["gone", "/none"],
  ]) {
    const call = { tool_name: "Bash", tool_use_id, tool_input: { command: "make" }, tool_response: "" };
    await send({ session_id: "codex", hook_event_name: "PostToolUse", transcript_path, ...call }, "codex");
  }
  t.same(
    (await home.list("--session", "codex")).map((call) => call.ending ?? call.status),
    ["success", "failure", "failure", "unobserved", "unobserved"],
  );
});

t.test(
  "a subagent's subagent is in the user's session, and a denied call does not take its retry's ending",
  async (t) => {
    const copilot = (event, more) => send({ sessionId: "root", ...more }, "copilot-cli", "--event", event);
    const of = (agentId, parentAgentId) => ({ sessionId: agentId, agentId, parentAgentId });
    const call = { toolName: "view", toolArgs: { path: "a" } };
    await copilot("subagentStart", of("child", "root"));
    await copilot("preToolUse", { ...of("grandchild", "child"), ...call });
    await copilot("agentStop", of("child", "root"));
    await copilot("preToolUse", call);
    await copilot("postToolUse", { ...call, toolResult: { resultType: "success" } });
    await copilot("agentStop", {});
    t.match(await home.list("--session", "root", "--tool", "view"), [
      { agent_id: "grandchild", ending: "unobserved" },
      { status: "success" },
    ]);
  },
);

t.test("where an agent can't ask, the call is denied, and the reason names the way to approve it", async (t) => {
  home.configure('[policy]\nmode = "enforce"\n');
  const call = { tool_name: "run_shell_command", tool_input: { command: "git push --force origin topic" } };
  const { stdout } = await send({ session_id: "gemini", hook_event_name: "BeforeTool", ...call }, "gemini-cli");
  t.match(JSON.parse(stdout), { decision: "deny", reason: /receipts approve \d+/ });
  t.match(await home.list("--session", "gemini"), [{ cause: "denied", verdict: { decision: "ask" } }]);
});
