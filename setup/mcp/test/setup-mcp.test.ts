import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import t from "tap";
import { CLI, Home, run } from "../../../test-support/home.ts";

function put(home: Home, name: string, content: string | object) {
  const path = join(home.folder, name);
  mkdirSync(dirname(path), { recursive: true });
  const text = typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`;
  writeFileSync(path, text, { mode: 0o640 });
  return { path, text, now: () => readFileSync(path, "utf8"), json: () => JSON.parse(readFileSync(path, "utf8")) };
}

const setUp = (home: Home, ...words: string[]) => home.cli("setup", "mcp", "--no-start", ...words);
const DESKTOP = `${process.platform === "darwin" ? "Library/Application Support" : ".config"}/Claude/claude_desktop_config.json`;

t.test("it wraps every client's stdio servers once, names the others, and gives the same bytes back", async (t) => {
  const home = await Home.started(t);
  const notes = { type: "stdio", command: "/bin/cat", args: ["-u"], env: { KEY: "hunter2" } };
  const files = [
    put(home, ".claude.json", {
      theme: "dark",
      mcpServers: {
        notes,
        remote: { type: "http", url: "https://example.com" },
        joined: { command: "npx -y x" },
        odd: 1,
      },
      projects: { "/a": { mcpServers: { "-bare": { command: "bare" }, empty: { command: "empty", args: [] } } } },
    }),
    put(home, DESKTOP, '{"mcpServers":{"a":{"args":["x","--","y"],"command":"a"}}}'),
    put(
      home,
      ".cursor/mcp.json",
      '\uFEFF{\r\n\t"mcpServers": {"a": {"command": "a", "args": [\r\n\t\t"x", // why\r\n\t\t"y",\r\n\t]}}\r\n}',
    ),
  ];
  const printed = await setUp(home, "--print");
  t.match(JSON.parse(printed.stdout)[files[0]!.path][0], { name: "notes", command: home.paths.launcher });
  t.notMatch(printed.stdout, "hunter2");
  t.ok(files.every((file) => file.now() === file.text) && !existsSync(home.paths.launcher));

  const { stdout } = await setUp(home);
  t.match(
    stdout,
    /notes: wrapped\n {2}remote: can't be wrapped: it is not a stdio.*\n {2}joined: can't.*\n {2}odd: can't.*\n {2}-bare \(in \/a\): wrapped/,
  );
  const wrapped = files[0]!.json().mcpServers.notes;
  t.strictSame(wrapped, {
    ...notes,
    command: home.paths.launcher,
    args: ["mcp", "--name", "notes", "--", "/bin/cat", "-u"],
  });
  t.match(files[2]!.now(), '"--",\r\n\t\t"a",\r\n\t\t"x", // why');
  const once = files.map((file) => file.now());
  t.match((await setUp(home)).stdout, "notes: already wrapped");
  t.same(
    files.map((file) => file.now()),
    once,
  );

  const input = '{"id":1,"method":"tools/call","params":{"name":"x"}}\n';
  t.match(await run([wrapped.command, ...wrapped.args], { env: {}, input }), { code: 0, stdout: input });
  t.match(await home.list("--channel", "mcp"), [{ tool_name: "mcp__notes__x" }], "with no environment at all");

  await setUp(home, "--remove");
  for (const file of files) t.equal(file.now(), file.text);
});

t.test("a file that a team shares gets no path of this machine", async (t) => {
  const home = new Home(t);
  const servers = { mcpServers: { a: { command: "npx", args: ["a"] } } };
  const [shared, tracked, ignored] = ["Sam's app/.mcp.json", "repo/servers.json", "repo/mine.json"].map((name) =>
    put(home, name, servers),
  );
  execFileSync("git", ["init", "-q", dirname(tracked!.path)]);
  put(home, "repo/.gitignore", "mine.json\n");
  await setUp(home, shared!.path, "--no-shared");
  t.match((await setUp(home, "--project", "Sam's app")).stdout, /everyone who uses it needs tool-receipts/);
  for (const file of [tracked!, ignored!]) await setUp(home, file.path);
  for (const file of [shared!, tracked!])
    t.same(file.json().mcpServers.a, { command: "receipts", args: ["mcp", "--name", "a", "--", "npx", "a"] });
  t.equal(ignored!.json().mcpServers.a.command, home.paths.launcher);
});

t.test("a proxy that the user put there is recognised, and a link and a mode are kept", async (t) => {
  const home = new Home(t);
  const own = { command: "npx", args: ["-y", "tool-receipts@1", "mcp", "--require-receipt", "--", "a", "b"] };
  const file = put(home, "dotfiles/real.json", { servers: { own, plain: { command: "p" } } });
  symlinkSync(file.path, join(home.folder, "link.json"));
  await setUp(home, "link.json");
  t.match(file.json().servers, { own, plain: { command: home.paths.launcher } });
  t.equal(statSync(file.path).mode & 0o777, 0o640);
  await setUp(home, "link.json", "--remove");
  t.same(file.json().servers.own, { command: "a", args: ["b"] });
});

t.test("a broken or missing file is named, and nothing is written", async (t) => {
  const home = new Home(t);
  t.match(await setUp(home), { code: 2, stderr: /There is no .*\.claude\.json/ });
  t.match(await setUp(home, "cursr"), { code: 2, stderr: /neither a file nor one of claude-code/ });
  const good = put(home, ".claude.json", { mcpServers: { a: { command: "a" } } });
  const broken = put(home, ".cursor/mcp.json", '{\n  "mcpServers": {');
  t.match(await setUp(home), { code: 2, stderr: /mcp\.json:2:\d+: not valid JSON/ });
  t.same([good.now(), broken.now()], [good.text, broken.text]);
});

t.test("taking the hooks out leaves the daemon running while servers are wrapped", async (t) => {
  const home = await Home.started(t);
  put(home, ".claude.json", { mcpServers: { a: { command: "a" } } });
  const isUpWithoutHooks = async () => {
    t.equal((await home.cli("setup", "claude-code")).code, 0);
    await home.cli("setup", "claude-code", "--remove");
    return (await home.cli("daemon", "status")).code === 0;
  };
  await setUp(home);
  t.ok(await isUpWithoutHooks());
  await setUp(home, "--remove");
  t.notOk(await isUpWithoutHooks());
});

t.test("a server that an allow list or a deny list knows by its command is left alone", async (t) => {
  const home = new Home(t);
  const servers = { bad: { command: "npx", args: ["${BAD:-bad}"] }, good: { command: "good" } };
  const file = put(home, ".claude.json", { mcpServers: servers, projects: { [join(home.folder, "app")]: {} } });
  put(home, "app/.claude/settings.json", { deniedMcpServers: [{ serverCommand: ["npx", "bad"] }] });
  t.match((await setUp(home)).stdout, /bad: can't be wrapped: deniedMcpServers in \S+app.*\n {2}good: wrapped/);
  const { bad, good } = file.json().mcpServers;
  t.same(bad, servers.bad);

  const allow = (entry) => put(home, ".claude/settings.json", { allowedMcpServers: [entry] });
  for (const entry of [{ serverName: "good" }, { serverCommand: [good.command, ...good.args] }]) {
    allow(entry);
    t.match((await setUp(home)).stdout, "good: already wrapped");
  }
  allow({ serverCommand: ["good"] });
  t.match((await setUp(home)).stdout, "good: unwrapped, and can't be wrapped: allowedMcpServers");
  t.equal(file.now(), file.text);
});

t.test("in a shared file, a server whose variables would keep `receipts` from starting is left alone", async (t) => {
  const home = new Home(t);
  const withEnv = (env) => ({ command: "/bin/cat", env });
  const mcpServers = {
    path: withEnv({ PATH: "/nowhere" }),
    added: withEnv({ PATH: "/opt/bin:${PATH}" }),
    options: withEnv({ NODE_OPTIONS: "--import tsx" }),
  };
  const file = put(home, ".mcp.json", { mcpServers });
  t.match(
    (await setUp(home, "--project", ".")).stdout,
    /path: can't be wrapped: it sets PATH.*\n {2}added: wrapped\n {2}options: can't be wrapped: it sets NODE_OPTIONS/,
  );
  t.same(file.json().mcpServers.path, mcpServers.path);

  await setUp(home, "--project", ".", "--no-shared");
  for (const { command, args, env } of [file.json().mcpServers.path, file.json().mcpServers.options]) {
    t.has(await run([command, ...args], { env, input: "{}\n" }), { code: 0, stdout: "{}\n" });
  }
});

t.test("with no service manager, the proxy is told to start the daemon", async (t) => {
  const home = await Home.started(t);
  const own = { command: home.paths.launcher, args: ["mcp", "--require-receipt", "--", "b"] };
  const file = put(home, ".claude.json", { mcpServers: { a: { command: "a" }, own } });
  await home.cli("setup", "mcp");
  t.same(file.json().mcpServers.a.args, ["mcp", "--name", "a", "--start", "--", "a"]);
  t.same(file.json().mcpServers.own.args, ["mcp", "--require-receipt", "--start", "--", "b"]);
  t.match((await home.cli("setup", "mcp")).stdout, "a: already wrapped");
  await setUp(home);
  t.same(file.json().mcpServers.own, own);
});

const canMount = spawnSync("unshare", ["-rm", "true"]).status === 0;

t.test("a file that is a bind mount is edited", { skip: !canMount && "it needs a mount namespace" }, async (t) => {
  const home = new Home(t);
  const outside = put(home, "outside.json", { mcpServers: { a: { command: "a" } } });
  put(home, ".claude.json", "");
  const mounted = ["unshare", "-rm", "sh", "-c", 'mount --bind outside.json .claude.json && exec "$@"', "sh"];
  const words = [...mounted, process.execPath, CLI, "setup", "mcp", "--no-start"];
  t.has(await run(words, { env: home.env, cwd: home.folder }), { code: 0, stderr: "" });
  t.equal(outside.json().mcpServers.a.command, home.paths.launcher);
});
