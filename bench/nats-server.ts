// Real `nats-server`, on loopback, with its data in a scratch folder. The tests use it too.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { poll } from "../common/poll.ts";
import { callOnce } from "../emitter-sdk/connection.ts";
import type { Paths } from "../emitter-sdk/paths.ts";

/** Debian installs it in /usr/sbin, which is not on an ordinary user's PATH. */
export const NATS_SERVER: string | undefined = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"]
  .map((folder) => join(folder, "nats-server"))
  .find((path) => existsSync(path));

export class NatsServer {
  readonly folder: string;
  /** Any free one at first, and the same after a restart. */
  port = -1;
  #process: ChildProcess | undefined;

  constructor(folder: string) {
    this.folder = folder;
  }

  get url(): string {
    return `nats://127.0.0.1:${this.port}`;
  }

  async start(moreConfig = ""): Promise<this> {
    const path = join(this.folder, "nats.conf");
    const jetstream = `jetstream { store_dir: "${join(this.folder, "data")}" }`;
    writeFileSync(path, `host: 127.0.0.1\nport: ${this.port}\n${jetstream}\n${moreConfig}\n`);
    const server = spawn(NATS_SERVER ?? "nats-server", ["--config", path], { stdio: ["ignore", "ignore", "pipe"] });
    this.#process = server;
    let log = "";
    await new Promise<void>((resolve, reject) => {
      server.stderr.on("data", (text) => (log += text).includes("Server is ready") && resolve());
      server.on("close", () => reject(new Error(log)));
    });
    this.port = Number(/client connections on 127\.0\.0\.1:(\d+)/.exec(log)?.[1]);
    return this;
  }

  async kill(): Promise<void> {
    const server = this.#process;
    if (server?.exitCode === null && server.signalCode === null && server.kill("SIGKILL")) await once(server, "close");
  }
}

/** Waits until the server has acknowledged the whole chain, and gives its size. */
export async function forwarded({ paths }: { paths: Paths }): Promise<number> {
  const size = await poll(
    async () => {
      const status = await callOnce<{ receipts: number; fleet?: { forwarded: number } }>(paths.emitSocket, "status");
      return status.fleet?.forwarded === status.receipts ? status.receipts : undefined;
    },
    20,
    120_000,
  );
  if (size === undefined) throw new Error("The server did not get the whole chain.");
  return size;
}
