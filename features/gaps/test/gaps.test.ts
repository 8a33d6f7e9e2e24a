import { cpSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { Home, until } from "../../../test-support/home.ts";

const call = (id: string, name = "PreToolUse") => ({
  hook_event_name: name,
  tool_name: "Bash",
  tool_use_id: id,
  tool_input: { command: "CONTENT" },
});
const missed = async (home: Home) => (await home.list("--event", "gap")).map((gap) => gap.missed);

t.test("events that a stopped daemon missed become signed gaps, once, even across a crash", async (t) => {
  const home = await Home.started(t);
  await home.stop();
  for (const event of [call("a"), call("a", "PostToolUse"), call("b")]) t.equal((await home.hook(event)).code, 1);
  t.notMatch(home.everything(), /CONTENT/);
  t.equal(statSync(join(home.paths.gaps, readdirSync(home.paths.gaps)[0]!)).mode & 0o777, 0o600);
  t.match(await home.cli("daemon", "status"), { code: 1, stdout: /3 gaps in the journal/ });
  t.equal((await home.verify("--no-gaps")).code, 1);
  const journal = join(home.folder, "journal");
  cpSync(home.paths.gaps, journal, { recursive: true });

  await home.start();
  t.same(readdirSync(home.paths.gaps), []);
  await home.stop("SIGKILL");
  // As if the crash had come between the commit and the removal of the notes.
  cpSync(journal, home.paths.gaps, { recursive: true });
  await home.start();

  const common = { channel: "claude-code", tool_name: "Bash", cause: "unreachable" };
  t.same(await missed(home), [
    { ...common, event: "PreToolUse", call_ids: ["a"] },
    { ...common, event: "PostToolUse", call_ids: ["a"] },
    { ...common, event: "PreToolUse", call_ids: ["b"] },
  ]);
  t.match(await home.verify("--full"), { code: 0, valid: true, gaps: 3, recovered: 0, uncleanStops: 1 });
  t.match(await home.verify("--no-gaps"), { code: 1, valid: false });
  t.match((await home.cli("daemon", "status")).stdout, /3 gaps/);
  t.match((await home.cli("list", "--session", "s1")).stdout, /gap +missed PreToolUse Bash b \(unreachable\)/);
});

t.test("a running daemon signs a note by itself, even one that it can't read", async (t) => {
  const home = await Home.started(t);
  mkdirSync(join(home.paths.gaps, "a-folder.json"));
  await home.hook("{ broken");
  writeFileSync(join(home.paths.gaps, "torn.json"), '{"id":');
  await until(async () => (await missed(home)).length === 2);
  t.same(
    (await missed(home)).map(({ cause }) => cause).sort((a, b) => a.localeCompare(b)),
    ["bad-event", "unreadable-note"],
  );
});

t.test("an event that is committed after its acknowledgement was given up on is no gap", async (t) => {
  const home = await Home.started(t);
  home.daemon!.kill("SIGSTOP");
  t.equal((await home.hook(call("late"))).code, 1);
  t.equal(readdirSync(home.paths.gaps).length, 1);
  home.daemon!.kill("SIGCONT");
  await until(() => readdirSync(home.paths.gaps).length === 0);
  t.match(await home.list("--tool", "Bash"), [{ correlation_id: "late" }]);
  t.same(await missed(home), []);
});

t.test("a missed batch is a gap only if one of its calls has no ending", async (t) => {
  const home = await Home.started(t);
  await home.hook(call("done", "PostToolUse"));
  await home.stop();
  await home.hook({ hook_event_name: "PostToolBatch", tool_calls: [call("done")] });
  await home.hook({ hook_event_name: "PostToolBatch", tool_calls: [call("invalid")] });
  await home.start();
  t.same(
    (await missed(home)).map((gap) => gap.call_ids),
    [["invalid"]],
  );
});

t.test("the library keeps the same journal if asked to, and still rejects", async (t) => {
  const home = await Home.started(t);
  const emitter = await home.connect({ journal: true });
  await home.stop();
  await t.rejects(emitter.emit({ tool: "deploy", sessionId: "s", callId: "c", input: "CONTENT" }), {
    code: "unreachable",
  });
  await home.start();
  t.match(await missed(home), [{ channel: "sdk", tool_name: "deploy", call_ids: ["c"] }]);
  t.notMatch(home.everything(), /CONTENT/);
});
