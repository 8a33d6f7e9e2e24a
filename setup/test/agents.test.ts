// The promises of setup, for every agent.
import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { pathsOf } from "../../emitter-sdk/paths.ts";
import { activeSetups, readSetups } from "../../features/coverage/index.ts";
import { homeOf, isLessonsHook } from "../../hosts/hook-file.ts";
import { loadAgents } from "../../hosts/load-agent.ts";
import { readJson, User, write } from "./support.ts";

const agents = await loadAgents();
const grouped = { hooks: { SessionStart: [{ hooks: [{ type: "command", command: "echo mine" }] }] } };
const USERS_FILES = {
  ".claude/settings.json": grouped,
  ".codex/hooks.json": grouped,
  ".gemini/settings.json": `{\r\n  // mine\r\n  "hooks": ${JSON.stringify(grouped.hooks)}\r\n}`,
  ".config/opencode/plugins/mine.js": "export {}",
  ".copilot/hooks/mine.json": { version: 1, hooks: { sessionStart: [{ type: "command", bash: "echo mine" }] } },
  ".cursor/hooks.json": { version: 1, hooks: { stop: [] } },
};

/** Every file and folder of the user's, with its content and, if asked for, the time of its last change. */
function snapshot({ folder, env }, withTimes = false) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  const describe = (path, stats = statSync(path)) =>
    stats.isFile() && [readFileSync(path, "utf8"), withTimes && stats.mtimeMs];
  return Object.fromEntries(
    paths.filter((path) => !path.startsWith(env.RECEIPTS_HOME)).map((path) => [path, describe(path)]),
  );
}

function userOfAll(t) {
  const user = new User(t);
  for (const [name, content] of Object.entries(USERS_FILES)) write(join(user.folder, name), content);
  return user;
}

t.jobs = 2;

t.test("with no name it sets up each agent, once, at an awkward path, and --remove undoes that", async (t) => {
  const user = userOfAll(t);
  user.env.RECEIPTS_HOME = join(user.folder, `S'm "$x" 5%`);
  const paths = pathsOf(user.env.RECEIPTS_HOME);
  const before = snapshot(user);
  const printed = JSON.parse((await user.cli("setup", "--print")).stdout);
  t.same(snapshot(user), before);

  const { code, stdout } = await user.cli("setup", "--no-start", "--enforce", "--lessons");
  t.equal(code, 0);
  for (const part of [/Codex does not run the hooks .* until you trust/, /untried/, /Cursor is only recorded/])
    t.match(stdout, part);
  const setups = activeSetups(paths);
  t.same(
    setups.map(({ agent }) => agent),
    agents.map(({ id }) => id),
  );
  t.same(
    Object.keys(printed),
    setups.map(({ settings }) => settings),
  );
  t.equal(readSetups(paths).length, 1, "no agent's hooks count as covering another");
  for (const [at, agent] of agents.entries()) {
    const hooks = agent.openHooks(setups[at].settings).hooks();
    const recording = hooks.filter((hook) => homeOf(hook) === paths.home);
    t.same(new Set(recording.map(({ event }) => event)), new Set(agent.events.map(({ name }) => name)), agent.id);
    t.equal(recording.filter(({ words }) => words.includes("--enforce")).length, agent.id === "cursor" ? 0 : 1);
    t.equal(hooks.filter(isLessonsHook).length, { cursor: 0, "copilot-cli": 3 }[agent.id] ?? 2);
  }

  const once = snapshot(user, true);
  t.notMatch((await user.cli("setup", "--no-start")).stdout, /are now|into line/);
  t.same(snapshot(user, true), once);
  await user.cli("setup", "--remove");
  t.same([snapshot(user), activeSetups(paths)], [before, []]);
});

t.test("it finds an agent by its program too, and says so if there is none", async (t) => {
  const user = new User(t);
  user.env.PATH = join(user.folder, "bin");
  t.match(await user.cli("setup"), { code: 2, stderr: /No agent was found.*gemini-cli/ });
  t.match(await user.cli("setup", "cursor", "--enforce"), { code: 2, stderr: /does not apply to Cursor/ });
  t.match(await user.cli("setup", "codx"), { code: 2, stderr: /codex|codx/ });
  t.same(readdirSync(user.folder), []);
  for (const program of ["copilot", "opencode", "cursor"]) write(join(user.folder, "bin", program), "", 0o755);
  const before = snapshot(user);
  await user.cli("setup", "--no-start");
  t.same(
    activeSetups(user.paths).map(({ agent }) => agent),
    ["opencode", "copilot-cli", "cursor"],
  );
  await user.cli("setup", "--remove");
  t.same(snapshot(user), before);
});

t.test("where the same hook in two files would run twice, the user's hooks replace a project's", async (t) => {
  const user = userOfAll(t);
  const project = join(user.folder, "app");
  const inProject = () => activeSetups(user.paths).flatMap((setup) => (setup.project ? setup.agent : []));
  mkdirSync(project);
  await user.cli("setup", "--no-start", "--project", project);
  t.equal(inProject().length, agents.length);
  await user.cli("setup", "--no-start");
  t.match((await user.cli("setup", "--no-start", "--project", project)).stdout, "needs no hooks of its own");
  t.same(inProject(), ["claude-code", "gemini-cli"]);
  await user.cli("setup", "--remove");
  t.same(readdirSync(project), []);
});

t.test("a change of our hooks moves none of the user's, whose trust goes by their places", async (t) => {
  const user = new User(t);
  const file = join(user.folder, ".codex/hooks.json");
  const [mine] = grouped.hooks.SessionStart;
  await user.cli("setup", "codex", "--no-start");
  const { hooks } = readJson(file);
  write(file, { hooks: { ...hooks, PreToolUse: [...hooks.PreToolUse, mine] } });
  await user.cli("setup", "claude-code", "--no-start", "--enforce");
  t.match(readJson(file).hooks.PreToolUse, [{ hooks: [{ onFailure: "block" }] }, mine]);
});

t.test("a file of the user's with our plugin's name is left as it is", async (t) => {
  const user = new User(t);
  write(join(user.folder, ".config/opencode/plugins/tool-receipts.js"), "export {}");
  const before = snapshot(user);
  for (const flag of ["--no-start", "--remove"]) {
    t.match(await user.cli("setup", "opencode", flag), { code: 2, stderr: /was not written by setup/ });
  }
  t.same(snapshot(user), before);
});

t.test("setup mcp wraps each agent's servers in its own format, and gives the same bytes back", async (t) => {
  const user = new User(t);
  const files = {
    ".codex/config.toml": `model = "m"\n\n[mcp_servers.a] # mine\ncommand = "x"\n\n[mcp_servers.far]\nurl = "https://a.example"\n`,
    ".gemini/settings.json": {
      mcp: { allowed: ["a"] },
      mcpServers: { a: { command: "x" }, far: { httpUrl: "https://a.example" } },
    },
    ".config/opencode/opencode.jsonc":
      '{"mcp": {"a": {"type": "local", "command": ["x"]}, /* mine */ "far": {"type": "remote"}}}',
    ".copilot/mcp-config.json": { mcpServers: { a: { type: "local", command: "x", args: [] }, far: { type: "http" } } },
  };
  for (const [name, content] of Object.entries(files)) write(join(user.folder, name), content);
  const before = snapshot(user);
  const printed = Object.values(JSON.parse((await user.cli("setup", "mcp", "--no-start", "--print")).stdout));
  t.same(
    printed.map(([{ command, args = [] }]) => [command, args].flat()),
    Array(4).fill([user.paths.launcher, "mcp", "--name", "a", "--", "x"]),
  );
  const { stdout } = await user.cli("setup", "mcp", "--no-start");
  t.equal(stdout.match(/:\n {2}a: wrapped\n {2}far: can't be wrapped: it is not a stdio server\n(?! )/g).length, 4);
  t.equal((await user.cli("setup", "mcp", "--no-start")).stdout.match(/a: already wrapped/g).length, 4);
  await user.cli("setup", "mcp", "--remove");
  t.same(snapshot(user), before);
});
