import { readdirSync, readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import canonicalize from "canonicalize";
import t from "tap";
import { digestOf } from "../../receipt/digest.ts";
import { Home } from "../../test-support/home.ts";
import { needsShared, shared } from "../../test-support/shared.ts";

const bash = (id: string, command = "ls") => ({ tool_name: "Bash", tool_use_id: id, tool_input: { command } });
const pre = (id: string, rest = {}) => ({ hook_event_name: "PreToolUse", ...bash(id), ...rest });
const post = (id: string, tool_response: unknown) => ({ hook_event_name: "PostToolUse", ...bash(id), tool_response });
const batch = (...calls: [string, string][]) => ({
  hook_event_name: "PostToolBatch",
  tool_calls: calls.map(([id, tool_response]) => ({ ...bash(id), tool_response })),
});
const notification = (id: string, status: string, result = "") =>
  `<task-notification>\n<task-id>t</task-id>\n<tool-use-id>${id}</tool-use-id>\n<status>${status}</status>\n<result>${result}</result>\n</task-notification>`;

for (const isRestarted of [false, true]) {
  t.test(`each call gets one true ending${isRestarted ? ", though the daemon restarts half-way" : ""}`, async (t) => {
    const home = await Home.started(t);
    const send = async (...events: object[]) => {
      for (const event of events) t.same(await home.hook(event), { code: 0, stdout: "", stderr: "" });
    };
    await send(
      ...["ok", "failed", "denied", "lost", "bg-ok", "bg-failed", "bg-open"].map((id) => pre(id)),
      pre("interrupted", { agent_id: "a1", agent_type: "Explore" }),
      post("ok", { stdout: "This command requires approval" }),
      { hook_event_name: "PostToolUseFailure", ...bash("failed"), error: "Exit code 1" },
      ...["bg-ok", "bg-failed", "bg-open"].map((id) => post(id, { backgroundTaskId: "t" })),
    );
    if (isRestarted) await home.stop().then(() => home.start());
    await send(
      batch(
        ["ok", "This command requires approval"],
        ["failed", "Exit code 1"],
        ["denied", "Permission to use Bash with command ls has been denied."],
        ["invalid", "<tool_use_error>InputValidationError</tool_use_error>"],
        ["lost", "README says: This command requires approval"],
        ["bg-ok", "Command running in background"],
      ),
      {
        hook_event_name: "UserPromptSubmit",
        prompt: `${notification("bg-ok", "completed", notification("bg-open", "failed"))}\n${notification("bg-failed", "failed")}`,
      },
      { hook_event_name: "UserPromptSubmit", prompt: notification("bg-ok", "failed") },
      { hook_event_name: "SessionEnd", reason: "other" },
    );
    const calls = await home.list("--tool", "bash");
    t.same(
      Object.fromEntries(
        calls.map((call) => [call.correlation_id, [call.status, call.cause ?? call.ending, call.sequences.length]]),
      ),
      {
        ok: ["success", undefined, 2],
        failed: ["failure", undefined, 2],
        denied: ["failure", "denied", 2],
        invalid: ["failure", "invalid", 1],
        lost: ["pending", "unobserved", 2],
        interrupted: ["pending", "unobserved", 2],
        "bg-ok": ["success", undefined, 3],
        "bg-failed": ["failure", undefined, 3],
        "bg-open": ["pending", "unobserved", 3],
      },
    );
    const last = (await home.entries()).findLast(({ subject }) => subject.correlation_id === "interrupted");
    t.match(last?.runtime, { event: "SessionEnd", tool_name: "Bash", agent_id: "a1", agent_type: "Explore" });
    t.ok((await home.verify("--full")).valid);
  });
}

t.test("a receipt holds no content, and details hold no prompt, file content or result", async (t) => {
  const home = await Home.started(t);
  const write = {
    tool_name: "Write",
    tool_use_id: "w",
    tool_input: { file_path: "/work/PATH.txt", content: "CONTENT" },
  };
  await home.hook({ hook_event_name: "UserPromptSubmit", prompt: "PROMPT" });
  await home.hook({
    hook_event_name: "PreToolUse",
    tool_name: "Agent",
    tool_use_id: "a",
    tool_input: { prompt: "PROMPT" },
  });
  await home.hook({
    hook_event_name: "PreToolUse",
    tool_name: "Novel",
    tool_use_id: "n",
    tool_input: { body: "CONTENT" },
  });
  await home.hook({ hook_event_name: "Novel", message: "CONTENT" });
  await home.hook({ hook_event_name: "Stop", last_assistant_message: "RESULT" });
  await home.hook({ hook_event_name: "PostToolUse", ...write, tool_response: { type: "create", content: "RESULT" } });
  t.notMatch(home.everything(), /PROMPT|CONTENT|RESULT/);
  t.notMatch((await home.cli("export")).stdout, /PATH\.txt|dev\/project/);

  const entries = await home.entries();
  t.equal(entries.length, 7);
  t.match(entries[1]!.subject.intent.conversation_hash, /^sha256:/);
  t.match(entries[3]!.subject.action, { type: "unknown", target: { system: "Novel" } });
  const { subject, details } = entries[6]!;
  t.same(details.input, { file_path: "/work/PATH.txt" });
  t.equal(subject.action.type, "filesystem.file.create");
  t.equal(subject.action.parameters_hash, digestOf(canonicalize({ salt: details.salt, value: write.tool_input })!));

  home.configure('[details]\nkeep_content = ["Wri*"]');
  await home.hook({ hook_event_name: "PostToolUse", ...write, tool_response: "RESULT" });
  t.match((await home.entries()).at(-1)!.details, { input: write.tool_input, output: "RESULT" });
});

t.test("a password that an error repeats is removed there too", async (t) => {
  const home = await Home.started(t);
  const call = bash("c", "dbtool --password=plainword7 up");
  await home.hook({ hook_event_name: "PostToolUseFailure", ...call, error: "login as app/plainword7 refused" });
  t.match((await home.entries())[1]!.details.error, /^login as app\/\[REDACTED:[\w-]+\] refused$/);
});

t.test("long values are cut after redaction, with a mark", async (t) => {
  const home = await Home.started(t);
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  const command = `${"x ".repeat(32 * 1024 - 10)}${token} ${"y".repeat(5000)}`;
  await home.hook({
    hook_event_name: "PostToolUseFailure",
    ...bash("c", command),
    error: `FIRST ${"z ".repeat(9000)}LAST`,
  });
  await (await home.connect()).emit({ tool: "query", sessionId: "s", input: { sql: "q".repeat(5000), limit: 5 } });
  const [, hook, library] = await home.entries();
  t.match(hook!.details.input.command, /^x x .*…\[cut: \d+ characters in all\]$/);
  t.match(hook!.details.error, /^FIRST .*\[cut: 18010 characters in all\].*LAST$/);
  t.notMatch(home.everything(), /ghp_a1B2/);
  t.same(library!.details.input, { sql: `${"q".repeat(4096)}…[cut: 5000 characters in all]`, limit: 5 });
});

t.test("no sample secret is anywhere under the home, whichever way it came", needsShared("cases"), async (t) => {
  const { cases, leaks } = await import(shared("cases/secrets.mjs"));
  const home = await Home.started(t);
  home.configure('[details]\nkeep_content = ["*"]');
  const emitter = await home.connect();
  const samples: { kind: string; text: string; secret: string }[] = cases("home");
  for (const { text } of samples) {
    await home.hook({ hook_event_name: "PostToolUseFailure", ...bash("c", text), error: text, cwd: text });
    await home.hook(`{"session_id":"s","broken":${JSON.stringify(text)}`);
    await emitter.emit({ tool: "t", sessionId: "s", input: { nested: [text] }, output: text });
  }
  await home.cli("daemon", "status");
  const everything = home.everything();
  t.same(
    samples.filter(({ secret }) => leaks(everything, secret)).map(({ kind }) => kind),
    [],
  );
});

t.test(
  "every captured payload, and the daemon's own events, give receipts that the schema accepts",
  needsShared("claude-code"),
  async (t) => {
    const home = await Home.started(t);
    const folder = shared("claude-code/payloads");
    for (const name of readdirSync(folder)) t.equal((await home.hook(readFileSync(`${folder}/${name}`))).code, 0, name);
    await home.hook("{");
    await home.cli("key", "rotate");
    await home.cli("forget", "5");
    await home.stop();
    const ajv = (addFormats as any)(new Ajv2020({ strict: false }));
    const isValid = ajv.compile(
      JSON.parse(readFileSync(shared("agent-receipts-spec/agent-receipt.schema.json"), "utf8")),
    );
    const entries = await home.entries();
    t.ok(entries.length > 60);
    t.same(
      entries.flatMap(({ receipt }) => (isValid(receipt) ? [] : isValid.errors)),
      [],
    );
    for (const { body } of await home.sql("SELECT body FROM receipts")) t.equal(body, canonicalize(JSON.parse(body)));
  },
);
