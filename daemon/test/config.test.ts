import fs, { mkdirSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import t from "tap";
import { Home } from "../../test-support/home.ts";
import { LiveConfig } from "../config/live.ts";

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
      Array.from({ length: 64 }, () => emitter.emit({ tool: "t", sessionId: "many", input: "ACME-555" })),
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

t.test("an edit that could not be read at first counts once it can", async (t) => {
  const { paths } = await Home.started(t);
  const config = new LiveConfig(paths);
  writeFileSync(paths.config, '[policy]\nmode = "enforce"\n');
  const { restore } = t.capture(fs, "readFileSync", () => {
    throw Object.assign(new Error("too many open files"), { code: "EMFILE" });
  });
  syncBuiltinESMExports();
  config.refresh();
  restore();
  syncBuiltinESMExports();
  t.match(config.problem, "too many open files");
  config.refresh();
  await config.saved();
  t.match(config, { problem: undefined, current: { policy: { mode: "enforce" } } });
});
