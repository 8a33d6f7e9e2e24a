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
