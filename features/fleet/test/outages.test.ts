import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import t from "tap";
import { CLI, until } from "../../../test-support/home.ts";
import { needsNats } from "../../../test-support/nats.ts";
import { FLEET } from "../limits.ts";
import { emit, forwarded, report, startFleet, statusOf } from "./support.ts";

const WINDOW_MS = 200;

/** A frame that ends a transaction has the database's size in its header. A WAL that is merely large may be mid-commit. */
async function hasLargeCommit(path: string) {
  const wal = await readFile(path).catch(() => Buffer.alloc(0));
  const frame = wal.length > 32 ? 24 + wal.readUInt32BE(8) : 1;
  for (let at = 32; at + frame <= wal.length; at += frame)
    if (at > 150_000 && wal.readUInt32BE(at + 4) > 0) return true;
  return false;
}

t.test("five daemons lose nothing and count nothing twice, whoever is killed", needsNats, async (t) => {
  const { server, reader, machine, withManager, messages } = await startFleet(t);
  await withManager(({ streams }) => streams.update("RECEIPTS", { duplicate_window: WINDOW_MS * 1e6 }));
  const homes = await Promise.all([0, 1, 2, 3, 4].map(() => machine()));
  homes.forEach((home, at) => copyFileSync(home.paths.publicKey, join(reader.folder, `m${at}.pem`)));
  await reader.cli("fleet", "enrol", ...homes.map((_, at) => `m${at}.pem`));
  const work = (count: number) => Promise.all(homes.map((home) => emit(home, count)));
  const agrees = async (name: string) => {
    const sizes = await Promise.all(homes.map(forwarded));
    const result = await report(reader);
    t.same([result.code, result.machines.map(({ receipts }: any) => receipts)], [0, sizes], name);
    return result;
  };

  await work(20);
  await agrees("at first");

  await Promise.all([work(100), server.kill()]);
  await work(10);
  t.match(await until(async () => (await statusOf(homes[0]!)).fleetProblem), /being retried/, "recording goes on");
  t.match(await report(reader), { code: 1, stderr: /can't be reached/ });
  await server.start();
  await agrees("after the server was killed");
  t.equal((await statusOf(homes[0]!)).fleetProblem, undefined);

  const [killed] = homes;
  const [before, flood] = [await forwarded(killed!), emit(killed!, 1500).catch(() => {})];
  await until(async () => (await statusOf(killed!)).fleet.forwarded > before);
  await killed!.stop("SIGKILL");
  await flood;
  await sleep(WINDOW_MS);
  await killed!.start();
  await homes[1]!.cli("key", "rotate");
  const { total } = await agrees("after a daemon was killed, and another changed its key");

  await sleep(WINDOW_MS);
  const stored = await messages();
  t.notMatch(stored.map(({ data }) => gunzipSync(data)).join(), /private-folder/, "no details are forwarded");
  await withManager(async (manager) => {
    for (const { subject, data } of stored.toReversed()) await manager.jetstream().publish(subject, data);
  });
  const again = await agrees("after every message came again, past the duplicate window");
  t.same(again.total, total);
  t.ok(again.machines.every(({ duplicates, receipts }: any) => duplicates >= receipts));
  t.same((await report(reader)).read, { messages: 0, receipts: 0, startedOver: false }, "a run reads only what is new");

  writeFileSync(join(reader.folder, "m1.jsonl"), (await reader.cli("fleet", "export", "m1")).stdout);
  writeFileSync(join(reader.folder, "m1.checkpoint"), again.of.m1.checkpoint);
  const verified = await reader.verify("m1.jsonl", "--key", "m1.pem", "--checkpoint", "m1.checkpoint");
  t.match(verified, { code: 0, receipts: again.of.m1.receipts });

  // Enough that the reader saves its progress once, well before it is done.
  await work(FLEET.savedEvery * 0.28);
  await Promise.all(homes.map(forwarded));
  const wal = join(reader.paths.state, "fleet.db-wal");
  const reading = spawn(process.execPath, [CLI, "fleet"], { env: reader.env, stdio: "ignore" });
  const ended = once(reading, "close");
  await until(() => reading.exitCode !== null || hasLargeCommit(wal));
  reading.kill("SIGKILL");
  await ended;
  const { read } = await agrees("after the reader was killed");
  t.ok(read.receipts < FLEET.savedEvery, "it went on from what it had saved");
});
