import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { jsonLines, until } from "../../../test-support/home.ts";
import { needsNats } from "../../../test-support/nats.ts";
import { unpack } from "../message.ts";
import { emit, forwarded, report, startFleet, statusOf } from "./support.ts";

t.jobs = 2;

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
  t.match(await reader.cli("fleet", "init", "--keep-days", "9"), { code: 1, stderr: /with other settings/ });
  await emit(home, 1);
  const size = await forwarded(home);
  t.match(await report(reader), { code: 0, read: { receipts: 1 }, total: { receipts: size } });

  const exported = jsonLines((await reader.cli("fleet", "export", "laptop", "--details")).stdout);
  t.equal(exported.length, size, "a receipt whose details fit no message goes without them");
  t.equal(exported.filter(({ details }) => details?.input?.command === "ls private-folder").length, 201);

  t.match(await home.cli("fleet", "resend"), { code: 0 });
  t.ok(await until(async () => (await report(reader)).of.laptop.duplicates === 2 * size - 1));
});

t.test("a backlog gets through a stream's max_msg_size, even one that no receipt fits", needsNats, async (t) => {
  const { reader, machine, withManager, messages } = await startFleet(t);
  const limitTo = (bytes: number) => withManager(({ streams }) => streams.update("RECEIPTS", { max_msg_size: bytes }));
  await limitTo(100);
  const home = await machine("laptop", "details = true");
  await emit(home, 100);
  t.match(await until(async () => (await statusOf(home)).fleetProblem), /max_msg_size .* too small/);
  for (const bytes of [4096, 800]) {
    await limitTo(bytes);
    await emit(home, 20);
    const size = await forwarded(home);
    t.match(await report(reader), {
      code: 0,
      total: { receipts: size },
      of: { laptop: { rejected: 0, duplicates: 0 } },
    });
  }
  t.ok(
    (await messages()).some(({ data }) => unpack(data)!.part?.isLast === false),
    "a receipt went in parts",
  );
});
