import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import t from "tap";
import { Home, run } from "../../../test-support/home.ts";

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
