import t from "tap";
import { until } from "../../../test-support/home.ts";
import { needsNats } from "../../../test-support/nats.ts";
import { forwarded, report, startFleet, statusOf } from "./support.ts";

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
