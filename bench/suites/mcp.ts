import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CLI_PATH } from "../../common/package.ts";
import { poll } from "../../common/poll.ts";
import type { Bench, BenchHome } from "../harness.ts";
import { CONTENTS } from "../inputs.ts";
import {
  describeTiming,
  elapsed,
  interleave,
  report,
  reportRatio,
  Timed,
  type Timing,
  timingOf,
  withPauses,
} from "../measure.ts";

const SERVER = [
  process.execPath,
  createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js"),
];
const proxied = (server: string[], ...flags: string[]): string[] => [
  process.execPath,
  CLI_PATH,
  "mcp",
  "--name",
  "bench",
  ...flags,
  "--",
  ...server,
];
const PIPE = `const server = child_process.spawn(process.argv[1], process.argv.slice(2));
  process.stdin.pipe(server.stdin); server.stdout.pipe(process.stdout);`;
/** The least that any proxy on Node costs. */
const piped = (server: string[]): string[] => [process.execPath, "-e", PIPE, ...server];
/** It answers at once, so that what is left of a start is the proxy's. */
const INSTANT_SERVER = ["/bin/cat"];

const WARM_UP_BURSTS = 4;
const BURSTS = 10;
const SPACED_CALLS = 120;
const SIZES = [
  { kilobytes: 1, calls: 500, target: 1.5 },
  { kilobytes: 100, calls: 60, target: 1.3 },
];

function transportTo(home: BenchHome, [command = "", ...args]: string[]): StdioClientTransport {
  return new StdioClientTransport({ command, args, env: { RECEIPTS_HOME: home.paths.home }, stderr: "ignore" });
}

async function connected(transport: StdioClientTransport): Promise<Client> {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  return client;
}

function messagesOf(kilobytes: number, count: number): string[] {
  return Array.from({ length: count }, () => CONTENTS["source code"](kilobytes * 1024));
}

async function burst(client: Client, messages: string[]): Promise<number[]> {
  const samples: number[] = [];
  for (const message of messages)
    samples.push(await elapsed(() => client.callTool({ name: "echo", arguments: { message } })));
  return samples;
}

type Way = "direct" | "piped" | "proxied";

/** Calls in bursts, each way in turn. The daemon finishes in between, so that its work slows only the proxied ones. */
async function compare(
  home: BenchHome,
  clients: Record<Way, Client>,
  kilobytes: number,
  calls: number,
): Promise<Record<Way, number[]>> {
  const samples: Record<Way, number[]> = { direct: [], piped: [], proxied: [] };
  for (let round = -WARM_UP_BURSTS; round < BURSTS; round += 1) {
    const messages = messagesOf(kilobytes, calls);
    const expected = (await home.receipts()) + 2 * calls;
    for (const way of ["direct", "piped", "proxied"] as const) {
      const taken = await burst(clients[way], messages);
      if (round >= 0) samples[way].push(...taken);
    }
    const isRecorded = await poll(async () => (await home.receipts()) >= expected, 20, 60_000);
    if (!isRecorded) throw new Error("Some proxied calls got no receipts.");
  }
  return samples;
}

/** Each way in turn, call by call, as an agent makes them: by the next one the daemon is done and the machine idle. */
function spaced(clients: Record<Way, Client>, kilobytes: number): Promise<Record<Way, Timing>> {
  const messages = messagesOf(kilobytes, SPACED_CALLS);
  const after = (client: Client) => async (round: number) => {
    const [ms = 0] = await burst(client, [messages[round % SPACED_CALLS] ?? ""]);
    return new Timed(ms);
  };
  const { direct, piped, proxied } = clients;
  return withPauses(SPACED_CALLS, { direct: after(direct), piped: after(piped), proxied: after(proxied) });
}

async function firstMessage(home: BenchHome, command: string[]): Promise<StdioClientTransport> {
  const transport = transportTo(home, command);
  await new Promise((resolve, reject) => {
    transport.onmessage = resolve;
    transport
      .start()
      .then(() => transport.send({ jsonrpc: "2.0", id: 1, method: "ping" }))
      .catch(reject);
  });
  return transport;
}

function megabytesOf({ pid }: StdioClientTransport): number {
  return Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`])) / 1024;
}

async function startUp(home: BenchHome): Promise<void> {
  const started: StdioClientTransport[] = [];
  const start = (command: string[]) => async (): Promise<number> => started.push(await firstMessage(home, command));
  const { node, proxy } = await interleave(10, {
    node: start(piped(INSTANT_SERVER)),
    proxy: start(proxied(INSTANT_SERVER)),
  });
  reportRatio("Start to the first message, over a bare Node pipe", proxy, node);
  const [bare = 0, idle = 0] = started.slice(0, 2).map(megabytesOf);
  report("Memory, idle", idle, "MB", {}, `a bare Node pipe has ${Math.round(bare)} MB`);
  await Promise.all(started.map((transport) => transport.close()));
}

export default async function mcpSuite(bench: Bench): Promise<void> {
  const home = await bench.home().start();
  const proxy = transportTo(home, proxied(SERVER));
  const clients = {
    direct: await connected(transportTo(home, SERVER)),
    piped: await connected(transportTo(home, piped(SERVER))),
    proxied: await connected(proxy),
  };
  const total = (samples: number[]): number => samples.reduce((sum, sample) => sum + sample, 0);
  for (const { kilobytes, target } of SIZES) {
    const apart = await spaced(clients, kilobytes);
    reportRatio(`${kilobytes} KB each way, over a direct call`, apart.proxied, apart.direct, target);
    reportRatio("  a bare Node pipe", apart.piped, apart.direct);
  }
  for (const { kilobytes, calls } of SIZES) {
    const samples = await compare(home, clients, kilobytes, calls);
    const direct = timingOf(samples.direct);
    reportRatio(`${kilobytes} KB each way, back to back, over a direct call`, timingOf(samples.proxied), direct);
    report("  the same by total time", total(samples.proxied) / total(samples.direct), "×");
    reportRatio("  a bare Node pipe", timingOf(samples.piped), direct);
  }
  report("Memory, after those calls", megabytesOf(proxy), "MB");

  const strict = await connected(transportTo(home, proxied(SERVER, "--require-receipt")));
  const held = timingOf(await burst(strict, messagesOf(1, 500)));
  report("1 KB with --require-receipt", held.median, "ms", {}, describeTiming(held));
  await Promise.all([...Object.values(clients), strict].map((client) => client.close()));
  await startUp(home);
}
