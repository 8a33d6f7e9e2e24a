import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CLI_PATH, daemonStatus } from "../../cli/daemon-process.ts";
import type { Bench, BenchHome } from "../harness.ts";
import { CONTENTS } from "../inputs.ts";
import { describeTiming, elapsed, interleave, report, reportRatio, timingOf } from "../measure.ts";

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
/** It answers at once, so that what is left of a start is the proxy's. */
const INSTANT_SERVER = ["/bin/cat"];

const BURSTS = 10;
const SIZES = [
  { kilobytes: 1, calls: 500, target: 1.7 },
  { kilobytes: 100, calls: 60, target: 2 },
];

function transportTo(home: BenchHome, [command = "", ...args]: string[]): StdioClientTransport {
  return new StdioClientTransport({ command, args, env: { RECEIPTS_HOME: home.paths.home }, stderr: "ignore" });
}

async function connected(transport: StdioClientTransport): Promise<Client> {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  return client;
}

async function burst(client: Client, messages: string[]): Promise<number[]> {
  const samples: number[] = [];
  for (const message of messages)
    samples.push(await elapsed(() => client.callTool({ name: "echo", arguments: { message } })));
  return samples;
}

async function receiptsIn(home: BenchHome): Promise<number> {
  return (await daemonStatus(home.paths))?.receipts ?? 0;
}

/** Calls in bursts, one way and then the other. The daemon finishes in between, so that its work slows only the proxied ones. */
async function compare(
  home: BenchHome,
  clients: [Client, Client],
  kilobytes: number,
  calls: number,
): Promise<[number[], number[]]> {
  const samples: [number[], number[]] = [[], []];
  for (let round = -4; round < BURSTS; round += 1) {
    const messages = Array.from({ length: calls }, () => CONTENTS["source code"](kilobytes * 1024));
    const expected = (await receiptsIn(home)) + 2 * calls;
    const [direct, through] = [await burst(clients[0], messages), await burst(clients[1], messages)];
    for (const deadline = Date.now() + 60_000; (await receiptsIn(home)) < expected; ) {
      if (Date.now() > deadline) throw new Error("Some proxied calls got no receipts.");
    }
    if (round < 0) continue;
    samples[0].push(...direct);
    samples[1].push(...through);
  }
  return samples;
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
    node: start([process.execPath, "-e", "process.stdin.pipe(process.stdout)"]),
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
  const direct = await connected(transportTo(home, SERVER));
  const through = await connected(proxy);
  const strict = await connected(transportTo(home, proxied(SERVER, "--require-receipt")));
  const total = (samples: number[]): number => samples.reduce((sum, sample) => sum + sample, 0);

  for (const { kilobytes, calls, target } of SIZES) {
    const [without, within] = await compare(home, [direct, through], kilobytes, calls);
    reportRatio(`${kilobytes} KB each way, over a direct call`, timingOf(within), timingOf(without), target);
    report("  the same by total time", total(within) / total(without), "×");
  }
  const [, held] = await compare(home, [direct, strict], 1, 50);
  report("1 KB with --require-receipt", timingOf(held).median, "ms", {}, describeTiming(timingOf(held)));
  report("Memory, after those calls", megabytesOf(proxy), "MB");
  await Promise.all([direct, through, strict].map((client) => client.close()));
  await startUp(home);
}
