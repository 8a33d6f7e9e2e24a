import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import t from "tap";
import { CLI, Home, run, until } from "../../../test-support/home.ts";

const home = new Home(t);
const TMPDIR = mkdtempSync(join(home.folder, "t"));
const env = { ...home.env, TMPDIR };
const cleanedUp = () => until(() => readdirSync(TMPDIR).length === 0);

t.test("the demo tells its story, whatever the user's git settings, and leaves nothing behind", async (t) => {
  writeFileSync(join(home.folder, ".gitconfig"), "[commit]\ngpgsign = true\n[gpg]\nprogram = false\n");
  const { code, stdout, stderr } = await run([process.execPath, CLI, "demo"], { env });
  t.strictSame([code, stderr], [0, ""]);
  const story = [
    /Prompt +Totals/,
    /added +NEWS.md +by \d+\n +modified +total.js +by \d+/,
    /failed +node test.js[^]*passed +node test.js/,
    /Commits +\w{8} +Round totals/,
    /^\+ {2}return Math.round/,
    /\d {8,}1 {2}\/\/ Prices[^]*claude-code \d+ +4 +return Math.round/,
    /GITHUB_TOKEN=\[REDACTED/,
    /denied +deny: tainted-download-run/,
    /chain holds/,
    /FAILED +Receipt \d+/,
  ];
  t.match(stdout, new RegExp(story.map(({ source }) => source).join("[^]*"), "m"));
  t.notOk(existsSync(home.paths.store));
  await cleanedUp();
});

t.test("it also cleans up when its reader goes", async (t) => {
  const cut = await run(["sh", "-c", '"$0" "$1" demo | head -1', process.execPath, CLI], { env });
  t.match(cut, { stdout: /^1\. /, stderr: /^$/ });
  await cleanedUp();
});

t.test("and when it is interrupted while its daemon starts", async (t) => {
  const demo = spawn(process.execPath, [CLI, "demo"], { env, stdio: "ignore" });
  const closed = once(demo, "close");
  await until(() => readdirSync(TMPDIR).some((name) => existsSync(join(TMPDIR, name, "home/config.toml"))));
  demo.kill("SIGINT");
  t.strictSame(await closed, [1, null]);
  // A daemon that was left to start would have made its home again by now.
  await sleep(1000);
  await cleanedUp();
});
