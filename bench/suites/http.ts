import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { Agent, type IncomingMessage, request } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { daemonStatus } from "../../daemon/lifecycle/process.ts";
import { HTTP_HOST, hookUrl } from "../../features/http/limits.ts";
import { ensureToken } from "../../features/http/token.ts";
import type { Bench } from "../harness.ts";
import { hookEvents } from "../inputs.ts";
import { reportRatio, withPauses } from "../measure.ts";

const MEASURES = [
  { name: "1 KB, a call to judge", event: "start", kilobytes: 1, rounds: 100, keepAlive: true },
  { name: "1 KB", event: "ending", kilobytes: 1, rounds: 100, keepAlive: true },
  { name: "1 KB on a new connection", event: "ending", kilobytes: 1, rounds: 100, keepAlive: false },
  { name: "100 KB", event: "ending", kilobytes: 100, rounds: 40, keepAlive: true },
] as const;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, HTTP_HOST);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export default async function httpSuite(bench: Bench): Promise<void> {
  const home = await bench.home().start();
  const port = await freePort();
  writeFileSync(home.paths.config, `[http]\nport = ${port}\n`);
  if ((await daemonStatus(home.paths))?.httpPort !== port) throw new Error("The daemon does not listen.");
  const headers = { authorization: `Bearer ${await ensureToken(home.paths)}`, "content-type": "application/json" };
  const session = randomUUID();

  async function post(agent: Agent, body: Buffer | undefined): Promise<void> {
    const sent = request(hookUrl(port), { method: "POST", agent, headers }).end(body);
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      sent.on("response", resolve).on("error", reject),
    );
    const reply = await text(response);
    if (response.statusCode !== 200) throw new Error(`The daemon answered ${response.statusCode}: ${reply}`);
  }

  for (const { name, event, kilobytes, rounds, keepAlive } of MEASURES) {
    const agent = new Agent({ keepAlive });
    const events = Array.from(
      { length: rounds * 2 },
      () => hookEvents(session, "/home/dev/project", kilobytes * 1024)[event],
    );
    const { http, cat } = await withPauses(rounds, {
      cat: (round) => home.cat(events[round] ?? Buffer.alloc(0)),
      http: (round) => post(agent, events[round]),
    });
    agent.destroy();
    reportRatio(`${name}, round trip over cat`, http, cat);
  }
}
