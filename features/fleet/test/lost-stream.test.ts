import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { jsonLines, until } from "../../../test-support/home.ts";
import { needsNats } from "../../../test-support/nats.ts";
import { emit, forwarded, report, startFleet } from "./support.ts";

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
