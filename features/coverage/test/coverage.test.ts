import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { VERSION } from "../../../common/package.ts";
import { readJson, User, write } from "../../../setup/test/support.ts";
import { until } from "../../../test-support/home.ts";

const user = new User(t);
const setup = (...words: string[]) => user.cli("setup", ...words, "--no-start");
let seen = 0;

/** What has been signed about coverage since the last call. It waits for `count` receipts, asking the daemon nothing. */
async function news(count: number) {
  const all = async () => (await user.entries()).filter(({ runtime }) => runtime.coverage);
  await until(async () => (await all()).length >= seen + count);
  const fresh = (await all()).slice(seen);
  seen += fresh.length;
  return fresh.map(({ runtime }) => ({ event: runtime.event, ...runtime.coverage }));
}

t.test("a home's first start says what was set up before it, and is receipt 1", async (t) => {
  await setup("claude-code");
  await user.start();
  await user.fire("Stop");
  t.same(await user.events(), ["daemon-start", "Stop"]);
  t.same(await news(1), [{ event: "daemon-start", agents: ["claude-code"], mode: "shadow" }]);
  t.equal((await user.entries())[0].runtime.version, VERSION);
});

t.test("a setup, a removal and a change of mode get a receipt each, and a repeated setup none", async (t) => {
  await setup("claude-code");
  await setup("gemini-cli");
  await setup("gemini-cli", "--remove");
  user.configure('[policy]\nmode = "enforce"\n');
  const gemini = { agent: "gemini-cli", scope: "user", mode: "shadow" };
  t.same(await news(3), [
    { event: "setup", agents: ["claude-code", "gemini-cli"], ...gemini },
    { event: "hooks-removed", agents: ["claude-code"], lost: true, ...gemini },
    { event: "mode-change", agents: ["claude-code"], mode: "enforce" },
  ]);
});

t.test("so do those that were made while the daemon was down", async (t) => {
  await user.stop();
  await setup("claude-code", "--remove");
  await setup("claude-code", "--no-enforce");
  await user.start();
  t.match(await news(4), [
    { event: "daemon-start", mode: "enforce" },
    { event: "mode-change", mode: "shadow" },
    { event: "setup" },
    { event: "hooks-removed", lost: true, agents: ["claude-code"] },
  ]);
});

t.test("hooks that are taken out or switched off by hand are noticed, and so is their return", async (t) => {
  const [good, program] = [readJson(user.settings), readFileSync(user.paths.hook)];
  const edits: Record<string, () => unknown> = {
    emptied: () => write(user.settings, {}),
    "one event less": () => write(user.settings, { hooks: { ...good.hooks, PreToolUse: [] } }),
    "switched off": () => write(user.settings, { ...good, disableAllHooks: true }),
    "for another home": () => write(user.settings, JSON.stringify(good).replaceAll(user.paths.home, "/elsewhere")),
    broken: () => write(user.settings, "{"),
    "a pipe": () => (rmSync(user.settings), execFileSync("mkfifo", [user.settings])),
    "no program": () => rmSync(user.paths.hook),
  };
  for (const [name, edit] of Object.entries(edits)) {
    edit();
    if (name !== "emptied") await user.cli("daemon", "status");
    t.match(await news(1), [{ event: "hooks-off", off: ["claude-code"], lost: true, agents: { length: 0 } }], name);
    rmSync(user.settings);
    write(user.settings, good);
    writeFileSync(user.paths.hook, program, { mode: 0o700 });
    await user.cli("daemon", "status");
    t.match(await news(1), [{ event: "hooks-on", agents: ["claude-code"], off: undefined }]);
  }
});

t.test("the daemon looks where the user's variables put the settings", async (t) => {
  user.env.GEMINI_CLI_HOME = join(user.folder, "moved");
  await setup("gemini-cli");
  const settings = join(user.env.GEMINI_CLI_HOME, ".gemini/settings.json");
  write(settings, { ...readJson(settings), hooksConfig: { enabled: false } });
  t.match(await news(2), [{ event: "setup", off: undefined }, { event: "hooks-off" }]);
});

t.test("nothing is lost with a project that is deleted, or that wider hooks cover", async (t) => {
  const [gone, covered] = ["gone", "covered"].map((name) => join(user.folder, name));
  for (const project of [gone, covered]) mkdirSync(project);
  await setup("opencode", "--project", gone);
  rmSync(gone, { recursive: true });
  await setup("copilot-cli");
  await setup("claude-code", "--project", covered);
  await setup("claude-code", "--project", covered, "--remove");
  t.same(
    (await news(4)).map(({ event, lost }) => [event, lost]),
    ["setup", "setup", "setup", "hooks-removed"].map((event) => [event, undefined]),
  );
});

t.test("deleting the record of setups hides nothing", async (t) => {
  rmSync(join(user.paths.state, "setups.json"));
  await user.stop();
  t.match((await news(4)).at(-1), { event: "hooks-removed", agents: { length: 0 } });
  t.match(await user.verify("--full"), { valid: true });
});
