// Which call of a transcript is which on the chain, and where prompts and replies go. Each case has a session of its own.
import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import t from "tap";
import { Home } from "../../../test-support/home.ts";
import { added, hookOf, LONG_AGO, NOTHING, notification, setUpAt, Transcript } from "./support.ts";

const home = await Home.started(t);
home.configure("[content]\nkeep = true\n");
const past = { time: LONG_AGO };

const importOf = ({ path }) => added(home, "import", path);
const standingOf = (call) => call.ending ?? call.cause ?? (call.background ? "background" : call.status);
const callsOf = async (session) =>
  (await home.list("--session", session))
    .filter((row) => row.tool_name && row.event !== "gap")
    .map((call) => `${call.input.command ?? call.tool_name}: ${standingOf(call)}`);
const hook = (session_id, event, command, more = {}) =>
  home.hook(hookOf(event, "Bash:0", { session_id, tool_input: { command }, ...more }));

t.test("calls with one id are as many calls, in one message too, and a repeated line is none", async (t) => {
  const use = (command) => ({ type: "tool_use", id: "Bash:0", name: "Bash", input: { command } });
  const transcript = new Transcript(home, "reused", past).call("Bash:0", { command: "ls" });
  transcript.time = LONG_AGO;
  transcript.call("Bash:0", { command: "ls" }).use("Bash:0", { command: "cut off" });
  transcript
    .use("Bash:0", { command: "git push --force" })
    .error("Bash:0", "Exit code 1")
    .call("Bash:0", { command: "ls" });
  transcript.row("assistant", { message: { id: "both", content: [use("a"), use("b")] } });
  transcript.error("Bash:0", "Exit code 1").result("Bash:0");
  t.match(await importOf(transcript), { calls: 6 });
  const calls = ["ls: success", "git push --force: failure", "ls: success", "a: failure", "b: success"];
  t.strictSame(await callsOf("reused"), [...calls, "cut off: unobserved"]);
  t.match(await importOf(transcript), NOTHING);
});

for (const [session, clockIsOff] of [
  ["on-time", 0],
  ["off-time", 3_600_000],
]) {
  t.test(`a reused id finds the call that a hook reported: ${session}`, async (t) => {
    const transcript = new Transcript(home, session, past).call("Bash:0", { command: `before ${session}` });
    for (const [command, isEndReported] of [
      ["make", true],
      ["make", false],
      ["ls", true],
    ]) {
      transcript.time = Date.now() - clockIsOff;
      transcript.use("Bash:0", { command });
      await hook(session, "PreToolUse", command);
      if (isEndReported) await hook(session, "PostToolUse", command);
      else await home.hook({ session_id: session, hook_event_name: "SessionEnd" });
      transcript.time = Date.now() - clockIsOff;
      if (isEndReported) transcript.result("Bash:0");
      else transcript.error("Bash:0", "Exit code 2");
    }
    t.match(await importOf(transcript), { ...NOTHING, calls: 1, endings: 1 });
    t.strictSame(await callsOf(session), [
      "make: success",
      "make: failure",
      "ls: success",
      `before ${session}: success`,
    ]);
    t.match(await importOf(transcript), NOTHING);
  });
}

t.test("an outcome is found out of order, and in a later call that asks after it or stops it", async (t) => {
  const running = (id) => ({ toolUseResult: { backgroundTaskId: id } });
  const transcript = new Transcript(home, "late", past).error("early", "Exit code 1").use("early");
  transcript.prompt(notification("told-first", "failed")).background("told-first");
  for (const id of ["asked", "older", "stopped", "still", "quoting"]) transcript.use(id).result(id, "", running(id));
  const ask = (name, input, text, toolUseResult?) =>
    transcript.use("q", input, { name }).result("q", text, { toolUseResult });
  ask("TaskOutput", { task_id: "asked" }, "", { task: { status: "completed", exitCode: 0 } });
  ask("BashOutput", { bash_id: "older" }, "<status>completed</status>\n<exit_code>2</exit_code>");
  ask("TaskStop", { task_id: "stopped" }, "Stopped");
  ask("TaskOutput", { task_id: "still" }, "", { task: { status: "running", exitCode: null } });
  ask("BashOutput", { bash_id: "quoting" }, "<stdout><status>completed</status></stdout>");
  await importOf(transcript);
  t.strictSame(
    (await callsOf("late")).filter((call) => call.startsWith("echo")),
    [
      "echo early: failure",
      "echo told-first: failure",
      "echo asked: success",
      "echo older: failure",
      "echo stopped: cancelled",
      "echo still: unobserved",
      "echo quoting: unobserved",
    ],
  );
});

t.test("whole records are taken from a damaged line", async (t) => {
  const transcript = new Transcript(home, "damaged", past);
  const record = (id) => {
    const content = [{ type: "tool_use", id, name: "Bash", input: { command: `${id} "}{\\` } }];
    return JSON.stringify({
      type: "assistant",
      timestamp: new Date(LONG_AGO),
      sessionId: "damaged",
      message: { content },
    });
  };
  const torn = record("torn").slice(0, -20);
  transcript.raw(
    `${record("a")}${record("b")}\n${torn}${record("c")}\n\0\0\0${record("d")}\n${record("e")}${torn}\0${record("f")}\n`,
  );
  const { stderr, stdout } = await home.cli("import", transcript.path, "--json");
  t.equal((await callsOf("damaged")).map((call) => call[0]).join(""), "abcdef");
  t.match(JSON.parse(stdout), { unreadableLines: 2 });
  t.match(stderr, /line 2, is partly skipped: it is not valid JSON\.\n.*line 4, is partly/);
});

t.test("prompts and final replies are imported once, also where the calls were imported before", async (t) => {
  const time = Date.now() - 60_000;
  const before = new Transcript(home, "turns", { time: time + 10 }).call("c1");
  await importOf(before);
  renameSync(before.path, join(home.folder, "older"));
  const text = (said) => ({ type: "text", text: said });
  const transcript = new Transcript(home, "turns", { time }).prompt("First").call("c1");
  transcript.say(text("Part one")).say(text("and two"), { sameMessage: true });
  transcript.prompt("<command-name>/model</command-name>").prompt("<local-command-stdout>Set</local-command-stdout>");
  transcript.row("user", { isCompactSummary: true, message: { content: "A summary" } });
  transcript.prompt(
    "<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>7</command-args>",
  );
  transcript.say(text("Let me see")).call("c2").say(text("Fine"));
  new Transcript(home, "turns", { time: time + 100, agent: "a1" }).prompt("A subagent's task").call("inner").say();

  t.match(await importOf(transcript), { ...NOTHING, calls: 2, prompts: 2, replies: 2 });
  t.match(await importOf(transcript), NOTHING);
  const rows =
    await home.sql(`SELECT sequence, turn, call_id, coalesce(body ->> 'prompt', body ->> 'reply', call_id) AS what
    FROM facts LEFT JOIN content USING (sequence) WHERE session = 'turns' AND call_id IS NOT 'c1' ORDER BY sequence`);
  const promptOf = ({ turn }) => rows.find(({ sequence }) => sequence === turn).what;
  t.strictSame(
    rows.map((row) => `${promptOf(row)}: ${row.what}`),
    [
      "First: First",
      "First: Part one\nand two",
      "/review 7: /review 7",
      "/review 7: c2",
      "/review 7: Fine",
      "/review 7: inner",
    ],
  );
});

t.test("a session that was erased does not get its prompts back", async (t) => {
  await home.hook(hookOf("PostToolUse", "c1", { session_id: "erased" }));
  t.equal((await home.cli("forget", "--session", "erased")).code, 0);
  await importOf(new Transcript(home, "erased").prompt("an overlooked password").call("c1"));
  t.notOk(home.everything().includes("overlooked"));
});

t.test("an id that redaction masks is still imported once", async (t) => {
  const transcript = new Transcript(home, "masked", past).call(`ghp_${"a1B2c3D4e5F6".repeat(3)}`, { command: "ls" });
  t.match(await importOf(transcript), { calls: 1 });
  t.match(await importOf(transcript), NOTHING);
});

t.test("reconcile puts a missed call in its own turn, and follows a linked folder once", async (t) => {
  const home = await Home.started(t);
  setUpAt(home, LONG_AGO);
  const transcript = new Transcript(home, "s1").prompt("Only talk").say().prompt("Unheard").call("missed").say();
  transcript.time = Date.now();
  transcript.prompt("Heard");
  await home.hook({ hook_event_name: "UserPromptSubmit", prompt: "Heard" });
  const [linked, elsewhere] = [dirname(transcript.path), join(home.folder, "elsewhere")];
  renameSync(linked, elsewhere);
  symlinkSync(elsewhere, linked);
  mkdirSync(join(elsewhere, "inner"));
  symlinkSync(elsewhere, join(elsewhere, "inner/loop"));

  t.match(await added(home, "reconcile"), { transcripts: 1, calls: 1, prompts: 1, replies: 1, gaps: 1 });
  const [prompt, call] = await home.list("--channel", "transcript");
  t.match([prompt, call], [{ role: "prompt" }, { correlation_id: "missed", turn: prompt.sequence }]);
  t.match(await added(home, "import"), { ...NOTHING, prompts: 1, replies: 1 });
});
