import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import t from "tap";
import { Home } from "../../test-support/home.ts";
import { giveBackMemory } from "../lifecycle/memory.ts";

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

t.test("the memory of a busy spell is given back", async (t) => {
  const held = Array.from({ length: 2_000_000 }, (_, index) => ({ index, text: `text ${index}` }));
  const busy = process.memoryUsage.rss();
  held.length = 0;
  await giveBackMemory();
  t.ok(process.memoryUsage.rss() < busy - 100 * MB);
});
