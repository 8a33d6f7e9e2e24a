import { join } from "node:path";
import t from "tap";
import { Home } from "../../../test-support/home.ts";
import { needsNats } from "../../../test-support/nats.ts";
import { copyHome, emit, forwarded, report, startFleet } from "./support.ts";

t.test("a machine restored from an old copy is rolled back, and a running copy is a fork", needsNats, async (t) => {
  const { reader, machine } = await startFleet(t);
  const [laptop, sound] = [await machine("laptop"), await machine("sound")];
  await emit(laptop, 5);
  await laptop.stop();
  const [backup, size] = [join(laptop.folder, "backup"), (await laptop.entries()).length];
  copyHome(laptop.paths.home, backup);
  await laptop.start();
  const push = { tool_name: "Bash", tool_use_id: "a", tool_input: { command: "git push" } };
  for (const event of ["PreToolUse", "PostToolUse"]) await laptop.hook({ hook_event_name: event, ...push });
  await laptop.cli("key", "rotate");
  await laptop.stop();
  const lost = (await laptop.entries()).length;
  const copy = new Home(t);
  copyHome(laptop.paths.home, copy.paths.home);

  copyHome(backup, laptop.paths.home);
  await laptop.start();
  await Promise.all([forwarded(laptop), forwarded(sound)]);
  const restored = await report(reader);
  t.same([restored.code, restored.kinds("laptop"), restored.kinds("sound")], [1, ["rolled-back"], []]);
  t.match(
    restored.of.laptop.findings[0].message,
    `receipt ${size}, and no longer has its receipts ${size + 1} to ${lost}`,
  );
  t.match(restored.of.laptop, { egress: { push: 1 }, rejected: 0 }, "what it lost stays counted");
  t.match((await reader.cli("fleet")).stdout, /laptop: rolled-back/);

  await reader.cli("fleet", "accept", "laptop");
  await emit(laptop, 3);
  await forwarded(laptop);
  t.match(await report(reader), { code: 0, read: { receipts: 3 } }, "once accepted, its new chain is followed");

  await copy.start();
  await forwarded(copy);
  const forked = await report(reader);
  t.same([forked.code, forked.kinds("laptop")], [1, ["forked"]]);
});
