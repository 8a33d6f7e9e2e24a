import { join } from "node:path";
import t from "tap";
import { readJson, write } from "../../test/support.ts";
import { problemsOf, setUp } from "./support.ts";

t.jobs = 2;

t.test("settings that switch hooks off, drop them or double them are named", async (t) => {
  const user = await setUp(t);
  const { hooks } = readJson(user.settings);
  const withStop = (entry) => ({ hooks: { ...hooks, Stop: [...hooks.Stop, { hooks: [entry] }] } });
  for (const [settings, message] of [
    [{ hooks, disableAllHooks: true }, /sets "disableAllHooks"/],
    [withStop({ type: "command", command: "true", timeout: "5" }), /mistyped "timeout"/],
    [withStop({ type: "command", command: "receipts-hook" }), /Stop would be recorded twice/],
    [{ hooks: { ...hooks, PreToolUse: [{ ...hooks.PreToolUse[0], matcher: "Bash" }] } }, /every PreToolUse event/],
    ["{", /settings\.json:1:2/],
  ]) {
    write(user.settings, settings);
    t.match((await problemsOf(user)).problems[0], { check: "settings", message });
  }
});

t.test("a project's settings are examined too, and the same hook in both is no fault", async (t) => {
  const user = await setUp(t);
  const project = join(user.folder, "app");
  write(join(project, ".claude", "settings.json"), { disableAllHooks: true });
  t.match((await user.setup("--project", project)).stdout, /Warning: .*disableAllHooks/);
  t.same((await problemsOf(user)).checks, ["settings"]);
});

t.test("an organisation's settings that allow only its own hooks are named, unless ours are among those", async (t) => {
  const user = await setUp(t);
  const managed = join(user.folder, ".claude", "remote-settings.json");
  for (const lock of [{ allowManagedHooksOnly: true }, { strictPluginOnlyCustomization: ["skills", "hooks"] }]) {
    write(managed, lock);
    t.match(await problemsOf(user), { code: 1, problems: [{ message: Object.keys(lock)[0], fix: /administrator/ }] });
    write(managed, { ...lock, ...readJson(user.settings) });
    t.same((await problemsOf(user)).checks, []);
  }
});

t.test("an MCP server that lacks the proxy, can't start, or must not have the proxy is named", async (t) => {
  const user = await setUp(t);
  const file = join(user.folder, ".claude.json");
  write(file, { mcpServers: { a: { command: "a" } } });
  await user.cli("setup", "mcp");
  t.match((await user.cli("doctor")).stdout, /ok +mcp +The proxy is before 1 MCP server/);

  const { a } = readJson(file).mcpServers;
  write(file, {
    mcpServers: { a, b: { command: "b" }, c: { ...a, args: a.args.with(-1, "c"), command: "/gone/bin/receipts" } },
  });
  write(user.settings, { ...readJson(user.settings), deniedMcpServers: [{ serverCommand: ["a"] }] });
  t.match((await problemsOf(user)).problems, [
    { level: "failure", message: /server a .*deniedMcpServers/ },
    { level: "warning", message: /server b .*no proxy/ },
    { level: "failure", message: /server c .*is gone/ },
  ]);
  await user.cli("setup", "mcp");
  t.same((await problemsOf(user)).checks, []);
});
