// The library as an agent's author uses it. The manual's own examples are run.
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import t from "tap";
import { User, write } from "../../setup/test/support.ts";
import { Home, run } from "../../test-support/home.ts";
import { CLIENTS, obstacleToRealClient, runRealClient } from "../../test-support/real-client.ts";
import { ROOT } from "../../test-support/shared.ts";
import { callOnce } from "../connection.ts";

const manual = readFileSync(join(ROOT, "site/src/content/docs/library.md"), "utf8");
const example = (name: string) => manual.split(`title="${name}"\n`)[1].split("```")[0];

const home = await Home.started(t);
const emitter = await home.connect();
t.teardown(() => emitter.close());

t.test("the manual's agent is recorded, stopped and approved", async (t) => {
  const project = join(home.folder, "app");
  write(join(project, "agent.mjs"), example("agent.mjs"));
  mkdirSync(join(project, "node_modules"));
  symlinkSync(ROOT, join(project, "node_modules/tool-receipts"));
  const agent = (command) => run([process.execPath, "agent.mjs", command], { env: home.env, cwd: project });
  home.configure('[policy]\nmode = "enforce"\n');
  await agent("echo hello");
  await agent("touch ran; git push --force origin topic");
  t.notOk(existsSync(join(project, "ran")));

  const rows = await home.list("--channel", "sdk");
  t.match(rows, [
    { role: "prompt" },
    { status: "success", kinds: ["shell"], turn: rows[0].sequence, verdict: { decision: "pass", shadow: false } },
    { role: "turn-end" },
    { role: "prompt" },
    { cause: "denied", egress: ["push", "push-force"], error: /force-push.*receipts approve/ },
    { role: "turn-end" },
  ]);
  t.match((await home.entries()).at(-1).receipt.issuer, { model: "my-model" });

  const { session_id: sessionId, tool_name: tool, input, sequence } = rows[4];
  const again = { sessionId, tool, input, cwd: project, kind: "shell", status: "pending" } as const;
  t.strictSame((await emitter.emit(again)).verdict, { decision: "ask", rule: "force-push", shadow: true });
  await callOnce(home.paths.commandSocket, "approve", { sequence });
  t.match((await emitter.emit({ ...again, enforce: true })).verdict, { decision: "pass", reason: undefined });
});

t.test("each kind says what a tool acts on, and keeps no content", async (t) => {
  const patch = "*** Begin Patch\n*** Add File: a\n+CONTENT\n*** Delete File: b\n*** End Patch";
  const cases = [
    ["shell", ["curl", "https://a.example/?q=1 2"], { hosts: ["a.example"], egress: ["network"] }],
    ["shell", "npm publish", { egress: ["publish"], input: { command: "npm publish" } }],
    ["read", { file: "a" }, { actions: [{ kind: "read", path: "a" }] }],
    ["write", { path: "a", old: "CONTENT", newText: "CONTENT" }, { actions: [{ path: "a", effect: "edit" }] }],
    ["delete", "a", { actions: [{ path: "a", effect: "delete" }] }],
    ["patch", patch, { actions: [{ effect: "create" }, { effect: "delete" }] }],
    ["fetch", { url: "https://b.example", body: { text: "CONTENT" } }, { hosts: ["b.example"] }],
    ["subagent", { description: "Look", prompt: "CONTENT" }, { kinds: ["subagent"] }],
  ];
  for (const [kind, input] of cases) await emitter.emit({ sessionId: "kinds", tool: "t", kind, input });
  t.match(
    await home.list("--session", "kinds"),
    cases.map((one) => one[2]),
  );
  t.notMatch(home.everything(), "CONTENT");
});

t.test("with no kind, only the names of Claude Code's tools have a meaning", async (t) => {
  for (const tool of ["Bash", "bash", "read", "deploy-api", "run_shell"]) {
    await emitter.emit({ sessionId: "names", tool, input: { command: "git push", service: "api" } });
  }
  const other = { kinds: ["other"], egress: undefined, input: { service: "api" } };
  t.match(await home.list("--session", "names"), [{ egress: ["push"] }, other, other, other, other]);
});

t.test("a member that would be lost or misread is an error", async (t) => {
  const call = { sessionId: "s", tool: "t" };
  for (const [mistake, message] of [
    [{ ...call, result: 1 }, /unknown member "result". A call has tool, kind/],
    [{ ...call, prompt: "both" }, /unknown member "prompt"/],
    [{ sessionId: "s", prompt: "hi", callId: "c" }, /unknown member "callId". A prompt has/],
    [{ sessionId: "s", prompt: 1 }, /prompt is not a string/],
    [{ ...call, kind: "exec" }, /kind is not one of shell/],
    [{ ...call, kind: "shell", input: { line: "ls" } }, /must have one of command, cmd, script/],
    [{ ...call, kind: "shell", status: "pending" }, /must have one of command/],
    [{ ...call, kind: "patch", input: "--- a\n+++ b" }, /format of apply_patch/],
    [{ ...call, enforce: true }, /only with the status pending/],
    [{ ...call, status: "success", cause: "denied" }, /Only a failure/],
  ]) {
    await t.rejects(emitter.emit(mistake), { code: "invalid", message });
  }
  await t.rejects(home.connect({ timeout: 5 }), { code: "invalid", message: /"timeout" is no option/ });
});

const modules = resolve(process.env.RECEIPTS_CLIENTS ?? "", "node_modules");
const hasSdk = existsSync(join(modules, "@anthropic-ai/claude-agent-sdk"));
const skip = obstacleToRealClient() || (!hasSdk && "@anthropic-ai/claude-agent-sdk is not among the clients");

t.test("the manual's recipe records and stops the Claude Agent SDK", { skip }, async (t) => {
  const user = new User(t);
  await user.setup("--enforce");
  const [project, program] = [join(user.folder, "app"), join(user.folder, "query.mjs")];
  const client = JSON.stringify(join(modules, CLIENTS["claude-code"].program));
  const recipe = example("query.mjs").replace("options = {", `$& pathToClaudeCodeExecutable: ${client},`);
  write(program, `#!${process.execPath}\n${recipe}`, 0o755);
  symlinkSync(modules, join(user.folder, "node_modules"));
  const turns = ["echo hello", "touch ran; git push --force origin topic"].map(CLIENTS["claude-code"].shell);
  const { stdout } = await runRealClient({ home: user.folder, project, program, script: { turns } });

  t.match(stdout, "done");
  t.notOk(existsSync(join(project, "ran")));
  const rows = (await user.list("--channel", "claude-code")).filter((row) => row.tool_name || row.role === "prompt");
  t.match(rows, { length: 3, 0: { role: "prompt" }, 1: { status: "success" }, 2: { verdict: { rule: "force-push" } } });
});
