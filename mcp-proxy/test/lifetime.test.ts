import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import t from "tap";
import { CLI, Home, run, until } from "../../test-support/home.ts";
import { LOG_LOADING, loadedSources } from "../../test-support/loaded.ts";
import { call, causesOfGaps, converse, isAlive, Proxied, stories, text } from "./support.ts";

const node = (script: string) => ["--name", "demo", "--", process.execPath, "-e", script];
const STUBBORN = `process.on("SIGTERM", () => console.log('"ignored"')); process.stdin.resume(); setInterval(() => {}, 1000); console.log(process.pid)`;
const pidOf = async (proxy: Proxied) => (await proxy.client.hasLines(1)) && proxy.client.messages[0];

// The first case waits out the proxy's grace periods, and the others run meanwhile.
t.jobs = 2;

t.test("the client goes away, and the server ignores EOF and SIGTERM", async (t) => {
  const home = await Home.started(t);
  const direct = new Proxied(t, home, node(STUBBORN));
  const behindShell = new Proxied(t, home, ["--", "sh", "-c", '"$0" -e "$1"; true', process.execPath, STUBBORN]);
  const pids = [await pidOf(direct), await pidOf(behindShell)];
  direct.client.send(call(1, "hang"));
  for (const { client } of [direct, behindShell]) client.output.end();
  t.same(await direct.closed, [null, "SIGKILL"]);
  await behindShell.closed;
  t.equal(direct.client.messages.at(-1), "ignored");
  t.ok(await until(() => !pids.some(isAlive)));
  t.same(await stories(home), ["hang pending disconnected"]);
});

t.test("stderr, the exit code and the last output are the server's", async (t) => {
  const script = `console.error("warned"); process.stdout.write("x".repeat(3e6), () => process.exit(7))`;
  const proxy = new Proxied(t, new Home(t), node(script));
  t.same(await proxy.closed, [7, null]);
  t.equal(proxy.stderr, "warned\n");
  t.equal(proxy.client.bytes.length, 3e6);
});

t.test("signals reach the server, and the one that ends it ends the proxy", async (t) => {
  const script = `for (const name of ["SIGHUP", "SIGINT", "SIGUSR1"]) process.on(name, () => console.log(JSON.stringify(name)));
    process.stdin.resume(); console.log(0)`;
  const proxy = new Proxied(t, new Home(t), node(script));
  for (const [index, signal] of (["SIGHUP", "SIGINT", "SIGUSR1", "SIGTERM"] as const).entries()) {
    await proxy.client.hasLines(index + 1);
    proxy.child.kill(signal);
  }
  t.same(await proxy.closed, [null, "SIGTERM"]);
  t.same(proxy.client.messages, [0, "SIGHUP", "SIGINT", "SIGUSR1"]);
});

t.test("killing the proxy kills the server", async (t) => {
  const proxy = new Proxied(t, new Home(t), node(STUBBORN));
  const pid = await pidOf(proxy);
  proxy.child.kill("SIGKILL");
  t.ok(await until(() => !isAlive(pid)));
});

t.test("a proxy that is killed with a call open leaves a gap", async (t) => {
  const home = await Home.started(t);
  const { proxy, ask } = await converse(t, home);
  await ask(call(1));
  await until(async () => (await stories(home)).length === 1);
  proxy.child.kill("SIGKILL");
  await until(async () => (await causesOfGaps(home)).length > 0);
  t.same(await causesOfGaps(home), ["mcp killed"]);
});

t.test("a proxy that is killed before the daemon has taken its calls leaves a gap", async (t) => {
  const home = await Home.started(t);
  const { proxy, exchange } = await converse(t, home);
  home.daemon!.kill("SIGSTOP");
  await exchange(call(1), text("done"));
  proxy.child.kill("SIGKILL");
  await proxy.closed;
  home.daemon!.kill("SIGCONT");
  await until(async () => (await causesOfGaps(home)).length > 0);
  t.same(await causesOfGaps(home), ["mcp killed"]);
});

t.test("a proxy with nothing pending leaves no gap, whether it ends or is killed", async (t) => {
  const home = await Home.started(t);
  const [ended, killed] = [await converse(t, home), await converse(t, home)];
  await ended.ask(call(1));
  await ended.close();
  await killed.exchange(call(1), text("done"));
  await until(async () => (await stories(home)).includes("echo pending success"));
  // Nothing outside shows when the proxy has told its watchdog.
  await sleep(1000);
  killed.proxy.child.kill("SIGKILL");
  await until(() => !String(spawnSync("ps", ["-Aww", "-o", "command="]).stdout).includes(home.paths.gaps));
  await home.stop();
  t.same(await causesOfGaps(home), []);
});

t.test("a server that dies ends its calls, though a child of its own keeps the pipes open", async (t) => {
  const home = await Home.started(t);
  const proxy = new Proxied(t, home, ["--name", "demo", "--", "sh", "-c", "sleep 100 & echo $!; read -r line; exit 3"]);
  const leftover = await pidOf(proxy);
  proxy.client.send(call(1));
  t.same(await proxy.closed, [3, null]);
  t.ok(process.kill(leftover), "what it left running is left alone");
  t.same(await stories(home), ["echo pending disconnected"]);
});

t.test("a server that can't be started, and wrong usage", async (t) => {
  const home = new Home(t);
  writeFileSync(join(home.folder, "plain"), "");
  const cases: [string[], number, RegExp][] = [
    [["--", "no-such-server"], 127, /no-such-server can't be started: it was not found/],
    [["--", "./plain"], 126, /not an executable/],
    [["node", "server.js"], 2, /command after --/],
    [["--name", "a", "--"], 2, /command after --/],
    [["--name", "", "--", "cat"], 2, /name is empty/],
    [["--nmae", "a", "--", "cat"], 2, /Unknown argument: nmae/],
  ];
  for (const [words, code, stderr] of cases) t.match(await home.cli("mcp", ...words), { code, stderr, stdout: /^$/ });
  t.match(await home.cli("mcp", "--help"), { code: 0, stdout: /--require-receipt/ });
  t.equal((await home.cli("mcp", "--", "echo", "--help", "007", "--", "--name")).stdout, "--help 007 -- --name\n");
});

t.test("the proxy loads neither yargs nor the store", async (t) => {
  const home = new Home(t);
  const { stderr } = await run([process.execPath, CLI, "mcp", "--", "true"], {
    env: { ...home.env, NODE_DEBUG: LOG_LOADING },
  });
  t.match(loadedSources(stderr), /mcp-proxy\/relay\.ts/);
  t.notMatch(loadedSources(stderr), /node_modules\/(yargs|zod)\/|store\/database/);
});
