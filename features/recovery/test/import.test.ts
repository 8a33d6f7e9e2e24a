import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { callOnce } from "../../../emitter-sdk/connection.ts";
import { User } from "../../../setup/test/support.ts";
import { HOOK, Home } from "../../../test-support/home.ts";
import { needsShared, shared } from "../../../test-support/shared.ts";
import { reconcile } from "../reconcile.ts";
import { added, hookOf, LONG_AGO, NOTHING, notification, setUpAt, standings, Transcript } from "./support.ts";

const past = { time: LONG_AGO };

t.test("a new home with no daemon gets each past call once, with its time and outcome", async (t) => {
  const home = new Home(t);
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  new Transcript(home, "s1", past)
    .call("ok", { command: `deploy --token ${token}` })
    .use("failed")
    .error("failed", "Exit code 1")
    .use("denied")
    .error("denied", "Not now.", { permissionDecision: { decision: "reject" } })
    .use("invalid")
    .error("invalid", "<tool_use_error>InputValidationError</tool_use_error>")
    .use("stopped")
    .error("stopped", "The user doesn't want to proceed with this tool use.", { toolCallEnded: "stopped_during_run" })
    .background("later")
    .background("never")
    .prompt(notification("later", "failed"))
    .row("queue-operation", { operation: "enqueue", content: notification("sub-later", "completed") })
    .use("cut-off");
  new Transcript(home, "s1", { ...past, agent: "a1" })
    .use("sub-later")
    .result("sub-later", "Command running in background with ID: b2.", {});
  setUpAt(home, Date.now());

  t.match(await added(home, "import"), { transcripts: 2, calls: 9, gaps: 0 });
  t.strictSame(await standings(home), {
    ok: "success",
    failed: "failure",
    denied: "denied",
    invalid: "invalid",
    stopped: "cancelled",
    later: "failure",
    never: "unobserved",
    "cut-off": "unobserved",
    "sub-later": "success",
  });
  const calls = await home.list("--channel", "transcript");
  t.match(calls[0], { time: "2026-03-01T10:00:00.000Z", reconstructed: true, input: { command: /^deploy --token / } });
  t.match(calls.at(-1), { session_id: "s1", agent_id: "a1", agent_type: "Explore" });
  t.notOk(home.everything().includes(token));

  const { receipts } = await home.verify();
  t.match(await home.cli("import"), { code: 0, stdout: "Checked 2 transcripts. Nothing is new.\n" });
  t.match(await home.verify("--full"), { valid: true, receipts, gaps: 0 }, "not even a daemon's start");
  t.notOk(existsSync(home.paths.emitSocket), "and no daemon is left behind");
});

t.test("a daemon that was started for it stays if a session has begun to use it", async (t) => {
  const home = new User(t);
  process.env.CLAUDE_CONFIG_DIR = join(home.folder, ".claude");
  new Transcript(home, "s1", past).call("c1");
  const input = JSON.stringify({ session_id: "s2", hook_event_name: "SessionStart" });
  const onProgress = () => execFileSync(HOOK[0], HOOK.slice(1), { env: home.env, input });
  t.match(await reconcile(home.paths, { kind: "import", onProgress }), { calls: 1 });
  t.equal((await home.cli("daemon", "status")).code, 0);
});

t.test("a transcript of the real client is read", needsShared("claude-code/transcript.jsonl"), async (t) => {
  const home = await Home.started(t);
  t.match(await added(home, "import", shared("claude-code/transcript.jsonl")), { calls: 3, unreadableLines: 0 });
  t.strictSame(Object.values(await standings(home)), ["success", "success", "failure"]);
});

t.test("imports at once, and one after a crash, add each call and each gap once", async (t) => {
  const home = await Home.started(t);
  setUpAt(home, LONG_AGO);
  const transcript = new Transcript(home, "s1", past);
  for (let count = 0; count < 1000; count += 1) transcript.call(`call-${count}`);

  const crashing = home.cli("import");
  while ((await home.sql("SELECT 1 FROM facts WHERE event = 'gap' LIMIT 1")).length === 0);
  await home.stop("SIGKILL");
  await home.start();
  await crashing;
  await Promise.all([added(home, "import"), added(home, "import"), added(home, "reconcile")]);
  const sql = "SELECT count(*) AS receipts, count(DISTINCT call) AS calls FROM facts WHERE channel = 'transcript'";
  t.strictSame(await home.sql(sql), [{ receipts: 1000, calls: 1000 }]);
  t.match(await home.verify(), { valid: true, gaps: 1000, recovered: 1000 });
});

t.test("a fork's copies are not added again, but another session's call with the same id is", async (t) => {
  const home = await Home.started(t);
  await home.hook(hookOf("PostToolUse", "live"));
  const [{ time }] = await home.list("--tool", "Bash");
  const live = { time: Date.parse(time) - 5 };
  new Transcript(home, "s1", live).call("live");
  new Transcript(home, "unmarked", live).call("live");
  new Transcript(home, "s2", past).call("old");
  new Transcript(home, "unmarked-too", past).call("old").call("own");
  new Transcript(home, "marked", past).use("gone", {}, { requestSessionId: "deleted" }).result("gone");
  new Transcript(home, "numbered", { time: LONG_AGO + 60_000 }).call("old");

  t.match(await added(home, "import"), { calls: 4 });
  t.match(await added(home, "import"), NOTHING);
  const calls = (await home.list("--channel", "transcript")).map((call) => call.correlation_id);
  t.equal(calls.map(String).sort().join(), "gone,old,old,own");
  t.match(await home.list("--session", "deleted"), [{ correlation_id: "gone" }]);
});

t.test("a fork does not end its original's background call", async (t) => {
  const home = await Home.started(t);
  new Transcript(home, "fork")
    .use("server", {}, { requestSessionId: "s1" })
    .result("server", "", { toolUseResult: { backgroundTaskId: "b1" } })
    .prompt(notification("server", "stopped"));
  await added(home, "import");
  t.strictSame(await standings(home), { server: "background" });
});

t.test("unreadable lines are named, and the rest is read, however the file was saved", async (t) => {
  const home = await Home.started(t);
  const { path } = new Transcript(home, "s1", past)
    .call("before")
    .raw('{"type":"assistant","mess\n[1]\n\n')
    .use("timeless", {}, { timestamp: "soon" })
    .use("x".repeat(2000))
    .call("after");
  writeFileSync(path, `\ufeff${readFileSync(path, "utf8").replaceAll("\n", "\r\n").trimEnd()}`);

  const { code, stderr } = await home.cli("import", path);
  t.equal(code, 0);
  t.strictSame(stderr.replaceAll(`receipts: ${path}, `, "").trim().split("\n"), [
    "line 3, is skipped: it is not valid JSON.",
    "line 4, is skipped: it is not a JSON object.",
    "line 6, is skipped: its timestamp is missing, or not a time.",
    "line 7, is skipped: its id is longer than the limit of 1024 characters.",
  ]);
  t.strictSame(await standings(home), { before: "success", after: "success" });
});

t.test("what is no transcript is refused, and no transcripts at all are no error", async (t) => {
  const home = await Home.started(t);
  writeFileSync(join(home.folder, "notes.txt"), "Dear diary\n");
  t.match(await home.cli("import", "notes.txt"), { code: 2, stderr: /notes.txt is not a transcript/ });
  t.match(await home.cli("import", "nowhere"), { code: 2, stderr: /nowhere does not exist/ });
  t.match(await home.cli("import"), {
    code: 0,
    stdout: /^No transcripts are in .*\.claude\/projects or .*\.codex\/sessions or /,
  });
});

t.test("a call past the limits of an event is kept without the content that is", async (t) => {
  const home = await Home.started(t);
  const deep = JSON.parse(`${"[".repeat(600)}${"]".repeat(600)}`);
  new Transcript(home, "s1", past)
    .call("small")
    .use("huge")
    .result("huge", "", { toolUseResult: { stdout: "x".repeat(65 * 1024 * 1024) } })
    .call("deep", { deep });
  t.match(await added(home, "import"), { calls: 3 });
  t.match(await home.list("--channel", "transcript"), [
    { correlation_id: "small", context: undefined },
    { correlation_id: "huge", status: "success", input: { command: "echo huge" }, context: { incomplete: true } },
    { correlation_id: "deep", status: "success", input: undefined, context: { incomplete: true } },
  ]);
});

t.test("a sender can't choose what its receipt recovers, or its channel", async (t) => {
  const home = await Home.started(t);
  const send = (found: object) => callOnce(home.paths.emitSocket, "transcript", { found: [found] });
  const call = {
    role: "end",
    agent: "claude-code",
    sessionId: "s1",
    callId: "c",
    tool: "Bash",
    time: 1,
    until: 2,
    status: "success",
  };
  await send({ ...call, recovers: [1], facts: { recovers: [1] }, channel: "daemon" });
  t.match((await home.entries()).at(-1).runtime, { channel: "transcript", event: "call", recovers: undefined });
  await t.rejects(send({ ...call, time: 1e15 }), { code: "invalid", message: /time is not a time/ });
});
