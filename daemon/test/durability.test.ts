import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import t from "tap";
import { digestOf, signedText } from "../../receipt/digest.ts";
import { Home, until } from "../../test-support/home.ts";
import { load } from "./load.ts";

async function lostOf(home: Home, acknowledged: { sequence: number; hash: string }[]) {
  const entries = await home.entries();
  return acknowledged.filter(
    ({ sequence, hash }) => digestOf(signedText(entries[sequence - 1]?.receipt ?? {})) !== hash,
  );
}

t.test("ten rounds of kill -9 under 16 emitters lose no acknowledged event", async (t) => {
  const home = new Home(t);
  const acknowledged = [];
  for (let round = 0; round < 10; round += 1) {
    await home.start();
    const running = await load(home, 16);
    await until(() => running.acknowledged.length > 100);
    await sleep(round * 3);
    await home.stop("SIGKILL");
    acknowledged.push(...(await running.ended));
  }
  await home.start();
  t.same(await lostOf(home, acknowledged), []);
  t.match(await home.verify("--full"), { code: 0, valid: true, uncleanStops: 10 });
});

t.test("a clean stop answers all that it records, and records its own start and stop", async (t) => {
  const home = await Home.started(t);
  const running = await load(home, 8);
  await until(() => running.acknowledged.length > 100);
  t.match(await home.cli("daemon", "stop"), { code: 0, stdout: /has stopped/ });
  const [acknowledged, entries] = [await running.ended, await home.entries()];
  t.equal(entries.length, acknowledged.length + 2);
  t.same([entries[0]!.runtime.event, entries.at(-1)!.runtime.event], ["daemon-start", "daemon-stop"]);
  t.notOk(existsSync(home.paths.emitSocket));
  t.match(await home.cli("daemon", "status"), { code: 1, stdout: /not running/ });
});

t.test("a second daemon refuses, and leaves the first one's socket alone", async (t) => {
  const home = await Home.started(t);
  const { ino } = statSync(home.paths.emitSocket);
  t.match(await home.cli("daemon", "run"), { code: 1, stderr: /already running/ });
  t.equal(statSync(home.paths.emitSocket).ino, ino);
  t.equal((await home.hook({ hook_event_name: "Stop" })).code, 0);
});

t.test("daemons that are started at once make one chain", async (t) => {
  const home = new Home(t);
  const starts = await Promise.all([1, 2, 3].map(() => home.cli("daemon", "start")));
  await home.cli("daemon", "stop");
  t.same(
    starts.map(({ code }) => code),
    [0, 0, 0],
  );
  t.match(await home.verify("--full"), { valid: true, uncleanStops: 0 });
});

t.test("the home is its owner's alone", async (t) => {
  const { paths } = await Home.started(t);
  const modeOf = (path: string) => (statSync(path).mode & 0o777).toString(8);
  t.same([paths.home, paths.private, paths.gaps].map(modeOf), ["700", "700", "700"]);
  for (const path of [
    paths.signingKey,
    paths.fingerprintKey,
    paths.store,
    `${paths.store}-wal`,
    paths.emitSocket,
    paths.commandSocket,
  ]) {
    t.equal(modeOf(path), "600", path);
  }
});

t.test("a store of a newer format is refused, and left as it is", async (t) => {
  const home = await Home.started(t);
  await home.stop();
  await home.sql("PRAGMA user_version = 99");
  await t.rejects(home.start(), /format 99.*Upgrade/);
  t.match(await home.cli("list"), { code: 2, stderr: /format 99/ });
  t.equal((await home.entries()).length, 2);
});

t.test("a full disk gives errors, and recording resumes when there is room", async (t) => {
  const home = new Home(t);
  mkdirSync(home.paths.home);
  if (spawnSync("mount", ["-t", "tmpfs", "-o", "size=4m", "tmpfs", home.paths.home]).status !== 0) {
    return t.pass("a small disk", { skip: "mounting a small disk needs root on Linux" });
  }
  try {
    await home.start();
    const emitter = await home.connect();
    const emit = () => emitter.emit({ tool: "Bash", sessionId: "s", input: { command: "ls ".repeat(3000) } });
    await emit();
    const ballast = join(home.paths.home, "ballast");
    t.throws(() => writeFileSync(ballast, Buffer.alloc(5_000_000)), { code: "ENOSPC" });
    for (const outcome of await Promise.allSettled([emit(), emit(), emit()])) {
      t.match(outcome, { status: "rejected", reason: { code: "refused", message: /disk is full/ } });
    }
    t.match(await home.hook({ hook_event_name: "Stop" }), { code: 1, stderr: /disk is full/ });
    rmSync(ballast);
    await emit();
    t.match(await home.verify("--full"), { valid: true });
    t.equal((await home.list("--channel", "sdk")).length, 2);
  } finally {
    await home.stop("SIGKILL");
    execFileSync("umount", [home.paths.home]);
  }
});
