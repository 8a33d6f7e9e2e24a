import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { tokenPath } from "../../features/http/token.ts";
import { readJson, User, write } from "./support.ts";

const settingsFindings = async (user) =>
  JSON.parse((await user.cli("doctor", "--json")).stdout).findings.filter(({ check }) => check === "settings");

t.jobs = 2;

t.test("--enforce makes every setup's PreToolUse block on failure, until --no-enforce", async (t) => {
  const user = new User(t);
  const project = join(user.folder, "app");
  const files = [user.settings, join(project, ".claude", "settings.local.json")];
  const blocking = () => files.map((file) => user.entry("PreToolUse", file).onFailure);
  mkdirSync(project);
  write(user.paths.config, "# mine\n");

  await user.setup("--no-start", "--project", project);
  await user.setup("--no-start", "--enforce", "--http");
  t.match(readFileSync(user.paths.config, "utf8"), /^# mine\n\n\[policy\]\nmode = "enforce"\n/);
  await user.setup("--no-start");
  t.same(blocking(), ["block", "block"]);
  t.same([user.entry("PreToolUse").type, user.entry("PostToolUse").type], ["command", "http"]);
  await user.setup("--no-start", "--no-enforce");
  t.same(blocking(), [undefined, undefined]);

  user.configure('[policy.projects."/work"]\nmode = "enforce"\n');
  const messages = (await settingsFindings(user)).map(({ message }) => message).join("\n");
  for (const expected of [/lets calls run/, /daemon's port/, /recorded twice/]) t.match(messages, expected);
});

t.test("--http is tested through its port, and its token is in no settings", async (t) => {
  const user = new User(t);
  const { code, stdout } = await user.setup("--http");
  const token = readFileSync(tokenPath(user.paths), "utf8").trim();
  t.equal(code, 0);
  t.match(stdout, /export RECEIPTS_HTTP_TOKEN[^]*does not show[^]*another local user/);
  t.notMatch(stdout + readFileSync(user.settings, "utf8"), token);
  t.equal(statSync(tokenPath(user.paths)).mode & 0o777, 0o600);
  t.equal((await user.events()).filter((event) => event === "ReceiptsCheck").length, 2);
  t.same([user.entry("SessionStart").type, user.entry("PreToolUse").type], ["command", "http"]);
  t.match(await settingsFindings(user), [{ level: "warning", message: /RECEIPTS_HTTP_TOKEN/ }]);

  const shared = join(user.folder, ".claude", "remote-settings.json");
  user.env.RECEIPTS_HTTP_TOKEN = token;
  write(shared, { allowedHttpHookUrls: ["https://hooks.example/*"], httpHookAllowedEnvVars: [] });
  t.match(await settingsFindings(user), [
    { level: "failure", message: /"allowedHttpHookUrls" in .* leaves out http:/ },
    { level: "failure", message: /"httpHookAllowedEnvVars"/ },
  ]);
  write(shared, { allowedHttpHookUrls: ["http://127.0.0.1:*"] });
  t.match(await settingsFindings(user), [{ level: "ok" }]);
  await user.setup("--remove");
  t.notOk(existsSync(user.settings));
});

t.test("--lessons lasts until --no-lessons", async (t) => {
  const user = new User(t);
  const project = join(user.folder, "app");
  const stopHooks = () => readJson(join(project, ".claude", "settings.local.json")).hooks.Stop[0].hooks;
  mkdirSync(project);
  await user.setup("--no-start", "--project", project, "--lessons");
  t.ok(existsSync(join(project, ".receipts.toml")));
  await user.setup("--no-start", "--project", project);
  t.match(stopHooks(), [{ command: user.paths.hook }, { command: `${user.paths.launcher} lessons hook` }]);
  await user.setup("--no-start", "--project", project, "--no-lessons");
  t.equal(stopHooks().length, 1);
});
