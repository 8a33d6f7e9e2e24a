import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { Home } from "../../../test-support/home.ts";
import {
  added,
  hookOf,
  LONG_AGO,
  listClient,
  NOTHING,
  notification,
  PROJECT,
  setUpAt,
  standings,
  Transcript,
} from "./support.ts";

const batchOf = (...ids: string[]) => ({
  hook_event_name: "PostToolBatch",
  tool_calls: ids.map((id) => ({ tool_name: "Bash", tool_use_id: id, tool_response: "text" })),
});

t.test("every gap of a call is recovered, whichever of its events were missed", async (t) => {
  const home = await Home.started(t);
  setUpAt(home, LONG_AGO);
  await home.hook(hookOf("PreToolUse", "end-missed"));
  await home.hook(hookOf("PostToolUse", "seen"));
  await home.hook(hookOf("PostToolUse", "later", { tool_response: { backgroundTaskId: "b1" } }));
  await home.stop();
  for (const missed of [
    hookOf("PostToolUseFailure", "end-missed"),
    hookOf("PreToolUse", "all-missed"),
    hookOf("PostToolUse", "all-missed"),
    batchOf("seen", "all-missed", "invalid"),
    { hook_event_name: "UserPromptSubmit", prompt: notification("later", "failed") },
    hookOf("PreToolUse", "start-missed"),
  ]) {
    t.equal((await home.hook(missed)).code, 1);
  }
  await home.start();
  await home.hook(hookOf("PostToolUse", "start-missed"));

  const transcript = new Transcript(home, "s1")
    .background("later")
    .call("seen")
    .use("end-missed")
    .error("end-missed", "Exit code 3")
    .call("all-missed")
    .use("invalid")
    .error("invalid", "<tool_use_error>No</tool_use_error>")
    .call("start-missed");
  await added(home, "reconcile");
  t.match(await home.verify(), { gaps: 6, recovered: 5 }, "the notification is not in the transcript yet");

  transcript.row("attachment", { attachment: { type: "queued_command", prompt: notification("later", "failed") } });
  t.match(await added(home, "reconcile"), { calls: 0, endings: 1, recovered: 1 });
  t.match(await home.verify("--full"), { valid: true, gaps: 6, recovered: 6 });
  t.strictSame(await standings(home), {
    "end-missed": "failure",
    seen: "success",
    later: "failure",
    "start-missed": "success",
    "all-missed": "success",
    invalid: "invalid",
  });
  const recovered = await home.sql("SELECT call_id AS call FROM facts WHERE channel = 'transcript' ORDER BY 1");
  t.equal(recovered.map((row) => row.call).join(), "all-missed,end-missed,invalid,later,start-missed");
  t.match(await added(home, "import"), NOTHING);
});

t.test("a missed prompt is recovered only where the transcript shows that its hook failed", async (t) => {
  const home = new Home(t);
  const transcript = new Transcript(home, "s1").prompt("recorded").say().prompt("lost");
  const { stdout } = await home.hook({ hook_event_name: "UserPromptSubmit", prompt: "lost" });
  await home.start();
  t.match(await added(home, "reconcile"), NOTHING);

  transcript.time = Date.now();
  const content = JSON.parse(stdout).systemMessage;
  transcript.row("attachment", { attachment: { type: "hook_system_message", hookEvent: "UserPromptSubmit", content } });
  t.match(await added(home, "reconcile"), { ...NOTHING, prompts: 1, recovered: 1 });
  t.match((await home.entries()).at(-1), { runtime: { event: "UserPromptSubmit" }, subject: { intent: Object } });
  t.match(await added(home, "import"), { ...NOTHING, prompts: 1, replies: 1 }, "the first turn alone");
});

t.test("a call that no hook reported is a gap if setup covered it, and is otherwise left to import", async (t) => {
  const home = await Home.started(t);
  setUpAt(home, LONG_AGO + 15, PROJECT);
  new Transcript(home, "s1", { time: LONG_AGO }).call("before").call("since");
  new Transcript(home, "s2", { cwd: `${PROJECT}-other` }).call("elsewhere");
  const emitter = await home.connect();
  await emitter.emit({ tool: "Bash", sessionId: "s1", callId: "since" }).finally(() => emitter.close());

  t.match(await added(home, "reconcile"), { calls: 1, gaps: 1, recovered: 1 }, "another channel's word is no hook's");
  const missed = { call_ids: ["since"], cause: "unreported", tool_name: "Bash" };
  t.match(await home.list("--event", "gap"), [{ session_id: "s1", time: "2026-03-01T10:00:00.020Z", missed }]);
  t.match(await added(home, "import"), { calls: 2, gaps: 0 });
  t.match(await home.verify(), { valid: true, gaps: 1, recovered: 1 });
});

t.test("an unobserved ending gets its outcome, and is no gap", async (t) => {
  const home = await Home.started(t);
  await home.hook(hookOf("PreToolUse", "c1"));
  await home.hook({ hook_event_name: "SessionEnd" });
  new Transcript(home, "s1").use("c1").error("c1", "Exit code 137");
  t.match(await added(home, "reconcile"), { ...NOTHING, endings: 1 });
  t.strictSame(await standings(home), { c1: "failure" });
});

t.test("recovery does not bring back what was forgotten", async (t) => {
  const home = await Home.started(t);
  const input = { command: "login an-overlooked-password" };
  await home.hook(hookOf("PreToolUse", "c1", { tool_input: input }));
  const [{ sequence }] = await home.list("--tool", "Bash");
  t.equal((await home.cli("forget", `${sequence}`)).code, 0);
  new Transcript(home, "s1").call("c1", input);
  t.match(await added(home, "reconcile"), { endings: 1 });
  t.notOk(home.everything().includes("overlooked"));
  t.match(await home.verify(), { valid: true });
});

t.test("a call that killed its client is known from the note that came ahead of it", async (t) => {
  const home = await Home.started(t);
  setUpAt(home, LONG_AGO, PROJECT);
  const ahead = (id) => ({ toolUseId: id, name: "Bash", input: { command: id }, cwd: undefined });
  new Transcript(home, "s1", { time: LONG_AGO })
    .row("call-started", ahead("fatal"))
    .row("call-started", ahead("ordinary"))
    .call("ordinary");
  t.match(await added(home, "reconcile"), { calls: 2, gaps: 2 });
  t.match(await home.list("--channel", "transcript"), [
    { correlation_id: "ordinary", status: "success", cwd: PROJECT },
    { correlation_id: "fatal", ending: "unobserved", input: { command: "fatal" } },
  ]);
});

t.test("a call in flight is left alone until its client is gone", async (t) => {
  const home = await Home.started(t);
  setUpAt(home, LONG_AGO);
  new Transcript(home, "unlisted").use("unlisted");
  new Transcript(home, "s1", { time: LONG_AGO })
    .use("refused")
    .error("refused", "<tool_use_error>No</tool_use_error>")
    .use("slow", {}, { sameMessage: true })
    .raw('{"type":"user","mess');
  listClient(home, "s1", process.pid);
  t.match(await added(home, "reconcile"), { ...NOTHING, unreadableLines: 0 });

  rmSync(join(home.folder, ".claude/sessions"), { recursive: true });
  listClient(home, "s1", spawnSync("true").pid);
  t.match(await added(home, "reconcile"), { calls: 2, gaps: 2 }, "though no file has changed");
  t.strictSame(await standings(home), { refused: "invalid", slow: "unobserved" });
});

t.test("a call that an interruption kept from starting is added, and is no gap", async (t) => {
  const home = await Home.started(t);
  setUpAt(home, LONG_AGO);
  listClient(home, "s1", process.pid);
  new Transcript(home, "s1")
    .use("queued")
    .error("queued", "The user doesn't want to proceed with this tool use.", { toolCallEnded: "stopped_before_run" })
    .prompt("[Request interrupted by user for tool use]");
  t.match(await added(home, "reconcile"), { ...NOTHING, calls: 1 });
  t.strictSame(await standings(home), { queued: "cancelled" });
});

t.test("an unchanged file is read again only for a new gap, or a store that lacks what was read", async (t) => {
  const home = new Home(t);
  const backup = join(home.folder, "backup");
  await home.start().then(() => home.stop());
  cpSync(home.paths.home, backup, { recursive: true });
  await home.start();
  setUpAt(home, LONG_AGO);
  new Transcript(home, "s1").call("c1", { command: "a-telling-command" });
  t.match(await added(home, "reconcile"), { calls: 1 });
  await added(home, "reconcile");
  t.equal((await added(home, "reconcile")).bytes, 0);
  t.notMatch(readFileSync(join(home.paths.state, "transcripts.json"), "utf8"), /telling|project/);

  await home.stop();
  await home.hook(hookOf("PreToolUse", "c1"));
  t.match(await added(home, "reconcile"), { recovered: 1 });

  renameSync(home.paths.state, join(backup, "state"));
  rmSync(home.paths.home, { recursive: true });
  renameSync(backup, home.paths.home);
  t.match(await added(home, "reconcile"), { calls: 1 });
});

t.test("run as hooks run it, it is silent, starts no daemon, and reads the transcript that it is given", async (t) => {
  const home = new Home(t);
  const { path } = new Transcript(home, "s1").call("c1");
  const moved = join(home.folder, "s1.jsonl");
  renameSync(path, moved);
  const silence = { code: 0, stdout: "", stderr: "" };
  t.strictSame(await home.cli("reconcile", "--quiet", "--transcript", moved), silence);
  t.notOk(existsSync(home.paths.home));

  await home.start();
  setUpAt(home, LONG_AGO);
  t.strictSame(await home.cli("reconcile", "--quiet", "--transcript", path), silence, "one may not be written yet");
  t.strictSame(await home.cli("reconcile", "--quiet", "--transcript", moved), silence);
  t.strictSame(await standings(home), { c1: "success" });
});
