import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { covers, readSetups } from "../../features/coverage/index.ts";
import { agent } from "../../hosts/claude-code/agent.ts";
import { CLI, run } from "../../test-support/home.ts";
import { readJson, User, write } from "./support.ts";

const MINE = { matcher: "Bash", hooks: [{ type: "command", command: "echo mine" }] };
const SILENT = { code: 0, stdout: "", stderr: "" };

t.jobs = 2;

t.test("setup starts the daemon, tests the hook, and --remove undoes it", async (t) => {
  const user = new User(t);
  t.match(await user.setup(), { code: 0, stdout: /test event[^]*receipts import/ });
  t.same(
    Object.keys(readJson(user.settings).hooks),
    agent.events.map(({ name }) => name),
  );
  t.same(await user.fire("Stop"), SILENT);
  t.same(await user.events(), ["daemon-start", "setup", "ReceiptsCheck", "Stop"]);
  const during = new Date();

  t.equal((await user.setup("--remove")).code, 0);
  t.notOk(existsSync(user.settings));
  t.equal((await user.cli("daemon", "status")).code, 1);
  const covered = [new Date(0), during, new Date()].map((time) => covers(readSetups(user.paths), "/any", time));
  t.same(covered, [false, true, false]);
});

t.test("after `daemon stop`, SessionStart alone starts the daemon, and is recorded", async (t) => {
  const user = new User(t);
  await user.setup();
  await user.cli("daemon", "stop");
  t.equal((await user.fire("Stop")).code, 1);
  t.same(await Promise.all([user.fire("SessionStart"), user.fire("SessionStart")]), [SILENT, SILENT]);
  t.same((await user.events()).slice(-4), ["daemon-start", "gap", "SessionStart", "SessionStart"]);
});

t.test("--no-start leaves the daemon to the user, and --print changes nothing", async (t) => {
  const user = new User(t);
  const printed = JSON.parse((await user.setup("--no-start", "--print")).stdout);
  t.same(readdirSync(user.folder), []);
  t.match(await user.setup("--no-start"), { code: 0, stdout: /not running/ });
  t.same(readJson(user.settings), printed);
  t.notOk(existsSync(user.paths.gaps));
  t.equal((await user.fire("SessionStart")).code, 1);
  t.notOk(existsSync(user.paths.store));
});

t.test("the user's settings keep their hooks, link, BOM, line ends and mode", async (t) => {
  const user = new User(t);
  const real = join(user.folder, "dotfiles", "claude.json");
  const settings = { model: "opus", hooks: { PreToolUse: [MINE], Stop: [] } };
  const original = `\uFEFF${JSON.stringify(settings, null, "\t")}\n`.replaceAll("\n", "\r\n");
  write(real, original, 0o640);
  mkdirSync(join(user.folder, ".claude"));
  symlinkSync(real, user.settings);

  await user.setup("--no-start");
  const [merged, { mtimeMs, mode }] = [readFileSync(real, "utf8"), statSync(real)];
  t.match(JSON.parse(merged.slice(1)), { model: "opus", hooks: { PreToolUse: [MINE, { hooks: [{ args: Array }] }] } });
  t.notMatch(merged, /[^\r]\n/);
  t.equal(mode & 0o777, 0o640);
  t.ok(lstatSync(user.settings).isSymbolicLink());
  await user.setup("--no-start");
  t.equal(statSync(real).mtimeMs, mtimeMs);
  await user.setup("--remove");
  t.equal(readFileSync(real, "utf8"), original);
});

t.test("settings that don't parse are named, and nothing is written", async (t) => {
  const user = new User(t);
  write(user.settings, '{\n  "model": opus\n}');
  t.match(await user.setup(), { code: 2, stderr: /settings\.json:2:12/ });
  t.equal(readFileSync(user.settings, "utf8"), '{\n  "model": opus\n}');
  t.notOk(existsSync(user.paths.home));
});

t.test("awkward paths work, and git ignores a project's settings", async (t) => {
  const user = new User(t);
  const project = join(user.folder, "Sam's work", "app");
  const settings = join(project, ".claude", "settings.local.json");
  user.env.RECEIPTS_HOME = join(user.folder, `S'm "$x" 5%`);
  mkdirSync(project, { recursive: true });
  const git = (...words) => run(["git", "-C", join(project, ".."), ...words], { env: user.env });
  await git("init");

  t.equal((await user.setup("--project", project)).code, 0);
  t.notOk(existsSync(user.settings));
  t.equal((await git("status", "--porcelain")).stdout, "");
  await user.cli("daemon", "stop");
  t.same(await user.fire("SessionStart", settings), SILENT);
  t.equal((await user.setup("--project", join(project, "missing"))).code, 2);
  t.match((await user.setup("--project", project)).stdout, "were already");

  await user.setup("--project", project, "--remove");
  t.same(readdirSync(project), []);
  write(settings, {});
  t.not((await git("status", "--porcelain")).stdout, "", "git no longer ignores the file");
});

t.test("CLAUDE_CONFIG_DIR is followed, and a new home replaces the old one's hooks", async (t) => {
  const user = new User(t);
  user.env.CLAUDE_CONFIG_DIR = join(user.folder, "elsewhere");
  const settings = join(user.env.CLAUDE_CONFIG_DIR, "settings.json");
  await user.setup("--no-start");
  user.env.RECEIPTS_HOME = join(user.folder, "new");
  await user.setup("--no-start");
  t.equal(readJson(settings).hooks.Stop.length, 1);
  t.same(user.entry("Stop", settings).args, ["--home", user.env.RECEIPTS_HOME]);
  t.match(readSetups(user.paths), [{ settings, project: null, until: String }]);
});

t.test("with no service manager, any event starts a daemon that crashed, and none a stopped one", async (t) => {
  const user = new User(t);
  const call = { payload: { tool_name: "Bash", tool_use_id: "c", tool_input: { command: "ls" } } };
  await user.setup("--enforce");
  await user.crash();
  t.has(await user.fire("PreToolUse", user.settings, call), { code: 0, stderr: "" });
  t.equal((await user.events()).at(-1), "PreToolUse");

  await user.cli("daemon", "stop");
  t.match(await user.fire("PreToolUse", user.settings, call), { code: 2, stderr: /is blocked.*daemon start/ });
  t.match(await user.cli("daemon", "start", "--unless-stopped"), { code: 0, stdout: /has not been started/ });
  t.equal((await user.cli("daemon", "status")).code, 1);
  await user.cli("daemon", "start");
  await user.crash();
  t.match(await user.cli("daemon", "start", "--unless-stopped"), { code: 0, stdout: /has started/ });

  rmSync(user.paths.hook);
  t.equal((await user.fire("PreToolUse", user.settings, call)).code, 2, "a missing hook blocks too");
});

t.test("a poor environment stops neither the hook nor a command", async (t) => {
  const user = new User(t);
  await user.setup();

  await t.test("stale NODE_OPTIONS, which an MCP server still gets", async (t) => {
    const env = { NODE_OPTIONS: "--require gone.cjs" };
    await user.cli("daemon", "stop");
    t.same(await user.fire("SessionStart", user.settings, { env }), SILENT);
    const server = ["/bin/sh", "-c", 'echo "[$NODE_OPTIONS|$RECEIPTS_NODE_OPTIONS]" >&2'];
    t.match((await run([user.paths.launcher, "mcp", "--", ...server], { env })).stderr, "[--require gone.cjs|]");
  });

  await t.test("an agent that drops the hook's arguments", async (t) => {
    const input = JSON.stringify({ session_id: "s1", hook_event_name: "SubagentStart" });
    t.same(await run([user.entry("Stop").command], { env: { HOME: user.folder }, input }), SILENT);
    t.equal((await user.events()).at(-1), "SubagentStart");
  });

  await t.test("a folder that has been deleted", async (t) => {
    const there = (words, input = "") =>
      run(["/bin/sh", "-c", 'mkdir gone && cd gone && rmdir ../gone && exec "$@"', "sh", ...words], {
        env: user.env,
        cwd: user.folder,
        input,
      });
    const cli = (...words) => there([process.execPath, CLI, ...words]);
    for (const words of [["list"], ["verify", "--full"], ["doctor"], ["reconcile"]]) {
      t.has(await cli(...words), { code: 0 }, words[0]);
    }
    t.match(await cli("setup", "--project", "."), { code: 2, stderr: /is not a folder/ });
    t.equal((await there([user.paths.hook], '{"session_id": "s1", "hook_event_name": "Stop"}')).code, 0);
  });
});

t.test("hooks that the released version wrote are replaced, and its record of them is read", async (t) => {
  const user = new User(t);
  const { hook, launcher, home } = user.paths;
  const old = [
    { type: "command", command: hook, args: ["--home", home], timeout: 60 },
    { type: "command", command: launcher, args: ["lessons", "hook"], timeout: 60 },
  ];
  const since = new Date(0).toISOString();
  write(user.settings, { hooks: { Stop: [{ hooks: old }, MINE] } });
  write(join(user.paths.state, "setups.json"), [{ settings: user.settings, project: null, since }]);
  await user.setup("--no-start");
  t.match(readJson(user.settings).hooks.Stop, [{ hooks: [old[0], { command: /lessons hook --host/ }] }, MINE]);
  t.match(readSetups(user.paths), [{ agent: "claude-code", since }]);
  t.equal(readSetups(user.paths).length, 1);
});
