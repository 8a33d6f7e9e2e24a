import { mkdirSync } from "node:fs";
import t from "tap";
import { Home } from "../../test-support/home.ts";

const PATTERNS = "\ufeff[redaction]\r\n\r\npatterns = ['ACME-[0-9]+']\r\n";
const call = (command: string) => ({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } });

t.test("an edit counts from the next event, and a broken file leaves the last good one in force", async (t) => {
  const home = await Home.started(t);
  const large = (command: string) => call(`${command} # ${"x".repeat(1_100_000)}`);
  await home.hook(large("a worker starts"));
  home.configure(PATTERNS);
  await home.hook(call("use ACME-111"));
  await home.hook(large("use ACME-222"));
  const emitter = await home.connect();
  for (let round = 0; round < 30; round += 1) {
    await Promise.all(
      Array.from({ length: 64 }, () => emitter.emit({ tool: "t", sessionId: "crowd", input: "ACME-555" })),
    );
  }
  home.configure("[redaction]\npaterns = []");
  await home.hook(call("use ACME-333"));
  t.match((await home.cli("daemon", "status")).stdout, /Problem: .*paterns/);
  await home.stop();
  await home.start();
  await home.hook(call("use ACME-444"));

  t.notMatch(home.everything(), /ACME-\d/);
  t.match(await home.list("--event", "policy-change"), [
    { status: "success", context: { sections: ["redaction"] } },
    { status: "failure", error: /paterns/ },
  ]);
});

t.test("with no good file to fall back on, the daemon names the place and does not start", async (t) => {
  const home = new Home(t);
  mkdirSync(home.paths.home);
  for (const [toml, cause] of [
    ["[details]\nretention_days = ", /line 2/],
    ["[redaction]\npatterns = ['(']", /redaction\.patterns\.0/],
    ["[checkpoints]\nfolder = 'relative'", /absolute/],
  ] as const) {
    home.configure(toml);
    t.match(await home.cli("daemon", "start"), { code: 1, stderr: cause });
  }
});
