import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import type { Test } from "tap";
import { callOnce } from "../../../emitter-sdk/connection.ts";
import { Home, until } from "../../../test-support/home.ts";
import { NatsServer } from "../../../test-support/nats.ts";

export function natsServer(t: Test) {
  const server = new NatsServer(mkdtempSync(join(tmpdir(), "receipts-nats-")));
  t.teardown(async () => {
    await server.kill();
    rmSync(server.folder, { recursive: true, force: true });
  });
  return server;
}

export function configured(t: Test, toml: string) {
  const home = new Home(t);
  mkdirSync(home.paths.home, { recursive: true });
  home.configure(toml);
  return home;
}

export const statusOf = (home: Home) => callOnce<any>(home.paths.emitSocket, "status", {}, { timeoutMs: 120_000 });

/** Waits until the server has acknowledged the whole chain, and gives its size. */
export async function forwarded(home: Home): Promise<number> {
  return until(async () => {
    const { receipts, fleet } = await statusOf(home);
    return fleet?.forwarded === receipts && receipts;
  });
}

export async function emit(home: Home, count: number, command = "ls private-folder") {
  const emitter = await home.connect({ timeoutMs: 120_000 });
  await Promise.all(
    Array.from({ length: count }, () => emitter.emit({ tool: "Bash", sessionId: "s", input: { command } })),
  );
  await emitter.close();
}

export function copyHome(from: string, to: string) {
  rmSync(to, { recursive: true, force: true });
  cpSync(from, to, { recursive: true, filter: (path) => !/(\.sock|\/cmd)$/.test(path) });
}

export async function report(reader: Home, ...args: string[]) {
  const { code, stdout, stderr } = await reader.cli("fleet", "--json", ...args);
  const result = { code, stderr, machines: [], ...JSON.parse(stdout || "{}") };
  const of = Object.fromEntries(result.machines.map((machine: any) => [machine.name ?? machine.id, machine]));
  return { ...result, of, kinds: (name: string) => of[name].findings.map(({ kind }: any) => kind) };
}

/** A server with the stream on it, and a reader's home. */
export async function startFleet(t: Test, serverConfig = "") {
  const server = await natsServer(t).start(serverConfig);
  const reader = configured(t, `[fleet_reader]\nservers = ["${server.url}"]`);
  t.match(await reader.cli("fleet", "init"), { code: 0 });
  const enrol = (name: string, home: Home) => reader.cli("fleet", "enrol", home.paths.publicKey, "--name", name);
  const machine = async (name?: string, more = "") => {
    const home = configured(t, `[fleet]\nservers = ["${server.url}"]\n${more}`);
    await home.start();
    if (name) await enrol(name, home);
    return home;
  };
  const withManager = async <Result>(
    use: (manager: Awaited<ReturnType<typeof jetstreamManager>>) => Promise<Result>,
  ) => {
    const connection = await connect({ servers: server.url });
    return use(await jetstreamManager(connection)).finally(() => connection.close());
  };
  const messages = () =>
    withManager(async ({ streams }) => {
      const { last_seq: length } = (await streams.info("RECEIPTS")).state;
      return Promise.all(
        Array.from({ length }, async (_, at) => (await streams.getMessage("RECEIPTS", { seq: at + 1 }))!),
      );
    });
  return { server, reader, machine, enrol, withManager, messages };
}
