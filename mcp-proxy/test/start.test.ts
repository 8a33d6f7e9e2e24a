import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t, { type Test } from "tap";
import { daemonStatus, stopDaemon } from "../../daemon/lifecycle/process.ts";
import { isLocked } from "../../daemon/server/system.ts";
import { CLI, Home, until } from "../../test-support/home.ts";
import { call, causesOfGaps, converse, stories, text } from "./support.ts";

/** A home whose launcher notes its arguments, and then runs `script`. */
function withLauncher(t: Test, script: string) {
  const home = new Home(t);
  const log = join(home.folder, "launches");
  mkdirSync(home.paths.bin, { recursive: true });
  writeFileSync(home.paths.launcher, `#!/bin/sh\necho "$*" >> '${log}'\n${script}\n`, { mode: 0o700 });
  t.teardown(() => stopDaemon(home.paths));
  return { home, launches: () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []) };
}

t.test("--start starts the daemon for the first call, and again after a crash", async (t) => {
  const { home, launches } = withLauncher(t, `exec '${process.execPath}' '${CLI}' daemon start`);
  const { proxy, exchange, close } = await converse(t, home, { flags: ["--start", "--require-receipt"] });
  await exchange(call(0, "first"), text(""));
  await until(async () => (await stories(home)).includes("first pending success"));
  const { pid } = (await daemonStatus(home.paths))!;
  process.kill(pid, "SIGKILL");
  // A call that is sent while the daemon is still dying is rightly refused.
  await until(() => !isLocked(home.paths.lock));
  await until(async () => !(await daemonStatus(home.paths).catch(() => true)));
  await exchange({ method: "ping" }, {});
  await exchange(call(0, "second"), text(""));
  await close();
  t.same(await stories(home), ["first pending success", "second pending success"]);
  t.same([proxy.stderr, await causesOfGaps(home)], ["", []]);
  t.same(launches(), Array(2).fill("daemon start --unless-stopped"));

  await (await converse(t, home, { flags: ["--start"] })).close();
  t.equal(launches().length, 2, "a daemon that answers is not started");
});

t.test("a daemon that stays down is not started for each call, and never without --start", async (t) => {
  const { home, launches } = withLauncher(t, "");
  for (const flags of [[], ["--start"]]) {
    const { proxy, exchange, close } = await converse(t, home, { flags });
    for (let calls = 1; calls <= 8; calls += 1) {
      await exchange(call(0), text(""));
      await until(() => proxy.stderr.match(/was not recorded/g)?.length === 2 * calls);
    }
    await close();
    t.ok(flags.length === 0 ? launches().length === 0 : launches().length > 0 && launches().length < 8);
  }
});
