import { join } from "node:path";
import t from "tap";
import { User, write } from "../../setup/test/support.ts";
import { CLI, run } from "../../test-support/home.ts";
import { needsRealClient, runRealClient } from "../../test-support/real-client.ts";

/** Set RECEIPTS_BINARY to try an installed package instead of this checkout. */
const RECEIPTS = process.env.RECEIPTS_BINARY ? [process.env.RECEIPTS_BINARY] : [process.execPath, CLI];

const bash = (id, command, more = {}) => ({ id, name: "Bash", input: { command, ...more } });
const SCRIPT = {
  turns: [
    bash("good", "echo hello"),
    bash("failed", "ls missing-file"),
    { id: "invalid", name: "Read", input: { wrong: true } },
    bash("denied", "touch forbidden"),
    [bash("left", "echo left"), { id: "right", name: "Read", input: { file_path: "$PROJECT/a.txt" } }],
    bash("background", "sleep 0.2", { run_in_background: true }),
    bash("background-failed", "ls missing-file", { run_in_background: true }),
    { id: "agent", name: "Agent", input: { description: "look", prompt: "SUBTASK", subagent_type: "general-purpose" } },
    bash("wait", "sleep 3"),
  ],
  subagents: { SUBTASK: [bash("inner", "echo inner")] },
};
const FAILED = ["failed", "invalid", "denied", "background-failed"];

t.test("each kind of call of the real client has a true receipt", needsRealClient, async (t) => {
  const user = new User(t);
  const project = join(user.folder, "Sam's work", "app");
  write(join(project, "a.txt"), "a\n");
  t.equal((await run([...RECEIPTS, "setup", "claude-code"], { env: user.env })).code, 0);
  await user.cli("daemon", "stop");

  const args = ["--allowedTools", "Bash,Read,Agent", "--disallowedTools", "Bash(touch:*)"];
  const { exitCode, calls } = await runRealClient({ home: user.folder, project, script: SCRIPT, args });
  t.same([exitCode, calls.length], [0, 11]);

  const entries = (await user.entries()).filter(({ runtime }) => runtime.channel === "claude-code");
  const lastOf = (id) => entries.findLast(({ subject }) => subject.correlation_id === id);
  for (const { id } of calls)
    t.equal(lastOf(id)?.subject.outcome.status, FAILED.includes(id) ? "failure" : "success", id);
  t.match(lastOf("inner").runtime, { agent_id: String, agent_type: "general-purpose" });
  t.same([entries[1].runtime.event, entries.at(-1).runtime.event], ["SessionStart", "SessionEnd"]);
  const { stdout } = await run([...RECEIPTS, "verify", "--full", "--json"], { env: user.env });
  t.has(JSON.parse(stdout), { valid: true, gaps: 0, flaw: undefined });
});
