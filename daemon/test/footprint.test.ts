import { randomUUID } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { poll } from "../../common/poll.ts";
import { Home } from "../../test-support/home.ts";

const MB = 1024 * 1024;

t.test("the WAL is moved into the database between commits, before SQLite would do it inside one", async (t) => {
  const home = await Home.started(t);
  const emitter = await home.connect();
  const call = () => emitter.emit({ tool: "Bash", sessionId: "s1", callId: randomUUID() });
  for (let round = 0; round < 150; round += 1) await Promise.all(Array.from({ length: 100 }, call));
  await emitter.close();
  t.ok(statSync(home.paths.store).size > 15 * MB);
  t.ok(statSync(`${home.paths.store}-wal`).size < 30 * MB);
  t.match(await home.verify(), { code: 0, valid: true });
});

t.test("single calls write the WAL over, and do not keep it growing", async (t) => {
  const home = await Home.started(t);
  const emitter = await home.connect();
  for (let call = 0; call < 150; call += 1) await emitter.emit({ tool: "Bash", sessionId: "s1", callId: randomUUID() });
  await emitter.close();
  t.ok(statSync(`${home.paths.store}-wal`).size < 4 * MB);
});

t.test(
  "the memory of a busy spell is given back",
  { skip: process.platform !== "linux" && "it reads /proc" },
  async (t) => {
    const home = new Home(t);
    // The daemon's wait is cut short, and V8's own is not, so only the daemon's shrinking can make this pass.
    const hurry = join(home.folder, "hurry.cjs");
    writeFileSync(
      hurry,
      "const later = setTimeout; setTimeout = (then, ms, ...more) => later(then, ms >= 20_000 ? ms / 20 : ms, ...more);",
    );
    home.env.NODE_OPTIONS = `--require ${hurry}`;
    await home.start();
    const resident = () =>
      Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${home.daemon!.pid}/status`, "utf8"))![1]) * 1024;
    const fresh = resident();
    for (let session = 0; session < 12; session += 1) {
      for (let page = 0; page < 10; page += 1) {
        const links = Array.from({ length: 3000 }, (_, at) => `https://api.example.com/r${session}/${page}/${at}`);
        await home.hook({
          session_id: `s${session}`,
          hook_event_name: "PostToolUse",
          tool_name: "mcp__a__list",
          tool_input: { page },
          tool_response: links,
        });
      }
    }
    t.ok(resident() > fresh + 40 * MB, "the spell took memory");
    t.ok(await poll(() => resident() < fresh + 25 * MB, 100, 6000), `${resident() - fresh} bytes more than when fresh`);
  },
);
