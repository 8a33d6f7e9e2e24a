import { setTimeout as sleep } from "node:timers/promises";
import t from "tap";
import { Home, until } from "../../../test-support/home.ts";
import { needsNats } from "../../../test-support/nats.ts";
import { emit, forwarded, startFleet } from "../../fleet/test/support.ts";
import { exporting, statusOf } from "../../otel/test/support.ts";
import { undeliveredIn } from "../index.ts";

const neverAnswer = () => {};

// The first case waits out the whole bound, and the others run meanwhile.
t.jobs = 3;

t.test("a stop gives up on a silent destination, and sooner on those that are known to fail", async (t) => {
  const [silent, failing, paused] = await Promise.all([exporting(t), exporting(t), exporting(t)]);
  silent.collector.answer = neverAnswer;
  failing.collector.status = 503;
  paused.collector.answer = (response) => response.writeHead(429, { "Retry-After": "600" }).end();
  for (const { home, record } of [failing, paused]) {
    await record("a");
    await until(async () => (await statusOf(home)).opentelemetryProblem);
  }
  failing.collector.answer = neverAnswer;
  await silent.record("a");
  const silentStop = silent.home.stop().then(() => "silent");
  const otherStops = sleep(2000).then(() => Promise.all([failing.home.stop(), paused.home.stop()]));
  t.not(await Promise.race([silentStop, otherStops]), "silent", "though they began later");
  await silentStop;
  t.equal(paused.collector.requests.length, 1, "a pause that the collector asked for is kept");
  for (const { home } of [silent, failing, paused])
    t.same(await undeliveredIn(home.paths), [{ section: "opentelemetry", receipts: 2 }], "the call, and the stop");
});

t.test("a stop waits for a slow destination", async (t) => {
  const { collector, home, record } = await exporting(t);
  collector.answer = (response) => setTimeout(() => response.end(), 3000);
  await record("a");
  await home.stop();
  t.same([await undeliveredIn(home.paths), collector.requests.length], [[], 1]);
});

t.test(
  "what is left is counted across restarts, and goes out at a stop if the server is back",
  needsNats,
  async (t) => {
    const { server, machine } = await startFleet(t);
    const home = await machine();
    await emit(home, 50);
    const delivered = await forwarded(home);
    t.equal((await statusOf(home)).fleet.undelivered, 0);
    await server.kill();
    await emit(home, 3);
    t.match(await until(async () => (await statusOf(home)).fleetProblem), /with 3 receipts waiting.*can't be reached/);
    t.equal((await statusOf(home)).fleet.undelivered, 3);
    await home.stop();
    t.same(await undeliveredIn(home.paths), [{ section: "fleet", receipts: 4 }]);

    await home.start();
    const { receipts, fleet } = await statusOf(home);
    t.equal(fleet.undelivered, receipts - delivered, "though the server can't be asked");
    await until(async () => (await statusOf(home)).fleetProblem);
    await server.start();
    await home.stop();
    t.same(await undeliveredIn(home.paths), []);
  },
);

t.test("nothing is left where no destination is configured, or none any more", async (t) => {
  t.same(await undeliveredIn(new Home(t).paths), []);
  const { collector, home, record } = await exporting(t);
  collector.status = 503;
  await record("a");
  home.configure("");
  t.equal((await statusOf(home)).opentelemetry, undefined);
  await home.stop();
  t.same(await undeliveredIn(home.paths), []);
});
