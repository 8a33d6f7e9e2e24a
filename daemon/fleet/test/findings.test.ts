import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { Home, jsonLines, until } from "../../../test-support/home.ts";
import { needsNats } from "../../../test-support/nats.ts";
import { copyHome, emit, forwarded, report, startFleet, statusOf } from "./support.ts";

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

t.test("a machine is named until it is enrolled, and when it falls silent", needsNats, async (t) => {
  const { reader, machine, enrol, messages } = await startFleet(t);
  t.match(await report(reader), { code: 1, valid: false }, "an empty fleet proves nothing");
  const [idle, late] = [await machine("idle", "heartbeat_minutes = 0.002"), await machine()];
  const size = await forwarded(late);
  const { machine: id } = (await statusOf(late)).fleet;
  const first = await report(reader);
  t.same([first.code, first.kinds(id), first.of[id].receipts], [1, ["not-enrolled"], 0]);

  t.match(await enrol("idle", late), { code: 2, stderr: /enrolled with another key/ });
  await enrol("late", late);
  const second = await report(reader);
  t.match(second, { code: 0, of: { late: { receipts: size }, idle: { duplicates: 0 } } }, "its backlog is read");

  const [silentSince, stored] = [new Date().toISOString(), (await messages()).length];
  await until(async () => (await messages()).length > stored + 1);
  const third = await report(reader, "--quiet-after", silentSince);
  t.same([third.kinds("late"), third.kinds("idle")], [["quiet"], []], "a heartbeat tells idle from gone");
  t.equal(third.of.idle.receipts, await forwarded(idle));
  t.equal((await report(reader, "--since", "2001-01-01", "--until", "2001-01-02")).total.receipts, 0);

  await reader.cli("fleet", "remove", "late");
  t.match(await report(reader), { code: 0, total: { receipts: third.of.idle.receipts } });
  await enrol("back", late);
  t.match(await report(reader), { code: 0, of: { back: { receipts: size } } });
});

t.test("a server that lost its data gets the whole chain again, with details if configured", needsNats, async (t) => {
  const { server, reader, machine } = await startFleet(t, "max_payload: 16384");
  const home = await machine("laptop", "details = true");
  await emit(home, 200);
  await emit(home, 1, `echo ${Array.from({ length: 16_000 }, () => randomBytes(1)[0]).join(" ")}`);
  await forwarded(home);
  t.match(await report(reader), { code: 0 });

  await server.kill();
  rmSync(join(server.folder, "data"), { recursive: true });
  await server.start();
  t.match(await report(reader), { code: 1, stderr: /fleet init/ });
  await reader.cli("fleet", "init");
  await emit(home, 1);
  const size = await forwarded(home);
  t.match(await report(reader), { code: 0, read: { receipts: 1 }, total: { receipts: size } });

  const exported = jsonLines((await reader.cli("fleet", "export", "laptop", "--details")).stdout);
  t.equal(exported.length, size, "a receipt whose details fit no message goes without them");
  t.equal(exported.filter(({ details }) => details?.input?.command === "ls private-folder").length, 201);

  t.match(await home.cli("fleet", "resend"), { code: 0 });
  t.ok(await until(async () => (await report(reader)).of.laptop.duplicates === 2 * size - 1));
});
