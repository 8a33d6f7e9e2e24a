import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import t from "tap";
import { Connection } from "../../emitter-sdk/connection.ts";
import { Home, until } from "../../test-support/home.ts";
import { needsStrace } from "../../test-support/strace.ts";
import { daemonStatus, startDaemon, stopDaemon, withDaemon } from "../lifecycle/process.ts";

const CALL = { tool: "Bash", sessionId: "s" };

t.test("an event is not acknowledged unless its commit was flushed", needsStrace, async (t) => {
  const home = await Home.started(t);
  const emitter = await home.connect();
  await emitter.emit(CALL);
  const failFlushes = ["-e", "trace=fsync,fdatasync", "-e", "inject=fsync,fdatasync:error=EIO"];
  const strace = spawn("strace", ["-f", "-o", "/dev/null", ...failFlushes, "-p", `${home.daemon!.pid}`]);
  await once(strace.stderr, "data");
  await t.rejects(emitter.emit(CALL), { code: "refused", reason: "storage" });
  strace.kill();
  await once(strace, "close");
  await emitter.emit(CALL);
  await emitter.close();
  await home.stop();
  t.match(await home.verify("--full"), { valid: true, gaps: 1 }, "and the daemon signs what it refused");
});

for (const lost of ["home", "store"] as const) {
  t.test(
    `a daemon whose ${lost} is deleted acknowledges nothing more, and ends without touching the next`,
    async (t) => {
      const home = await Home.started(t);
      const [old, emitter] = [home.daemon!, await home.connect()];
      const ended = once(old, "exit");
      await emitter.emit(CALL);
      rmSync(home.paths[lost], { recursive: true });
      mkdirSync(home.paths.home, { recursive: true });
      const before = readdirSync(home.paths.home);
      await t.rejects(emitter.emit(CALL));
      t.same(await ended, [1, null]);
      t.same(readdirSync(home.paths.home), before);
      t.match(home.log, /was deleted or replaced/);
    },
  );
}

t.test("an idle daemon notices that too, and makes a deleted socket again", async (t) => {
  const home = await Home.started(t);
  rmSync(home.paths.emitSocket);
  await until(() => existsSync(home.paths.emitSocket));
  t.equal((await home.hook({ hook_event_name: "Stop" })).code, 0);
  rmSync(home.paths.home, { recursive: true });
  await once(home.daemon!, "exit");
  t.notOk(existsSync(home.paths.home));
});

t.test("a daemon that was started for a moment stays if anything has begun to count on it", async (t) => {
  const home = new Home(t);
  await withDaemon(home.paths, async () => {});
  t.notOk(await daemonStatus(home.paths));
  for (const use of [() => home.hook({ hook_event_name: "SessionStart" }), () => startDaemon(home.paths)]) {
    await withDaemon<unknown>(home.paths, use);
    t.ok(await stopDaemon(home.paths));
  }
});

t.test("a slow command or a huge event does not keep another session waiting", async (t) => {
  const home = await Home.started(t);
  const rows = `[${'{"id":1,"n":"ab"},'.repeat(400_000)}0]`;
  const huge = (id: string) =>
    `{"session_id":"huge","hook_event_name":"PostToolUse","tool_name":"mcp__db__q","tool_use_id":"${id}","tool_response":${rows}}`;
  const command = Array.from({ length: 1000 }, (_, at) => `cd d${at} && git push`).join("\n");
  const call = { session_id: "slow", hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } };
  // As a hook sends them, but for its time limit, which they come near on a busy machine.
  const slow = [huge("a"), huge("b"), JSON.stringify(call)].map(async (payload) => {
    const connection = await Connection.open(home.paths.emitSocket);
    return connection.request("claude-code", payload, { timeoutMs: 60_000 }).finally(() => connection.close());
  });
  await until(() => readdirSync(`/proc/${home.daemon!.pid}/task`).length > 12);
  await home.hook({ session_id: "quick", hook_event_name: "Stop" });
  t.same(
    (await Promise.allSettled(slow)).map(({ status }) => status),
    ["fulfilled", "fulfilled", "fulfilled"],
  );
  const sessions = (await home.list("--channel", "claude-code")).map((call) => call.session_id);
  t.equal(sessions[0], "quick");
  t.match(await home.list("--session", "slow"), [{ egress: ["push"] }]);
});
