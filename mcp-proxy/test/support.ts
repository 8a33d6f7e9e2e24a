import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import type { Test } from "tap";
import { CLI, type Home, until } from "../../test-support/home.ts";

/** A server that the test plays itself, through a socket. */
const PUPPET = `const socket = net.connect({ path: process.env.PUPPET, allowHalfOpen: true });
  process.stdin.pipe(socket).pipe(process.stdout);`;

/** One side of a conversation. */
export class End {
  readonly output: Writable;
  readonly input: Readable;
  readonly #chunks: Buffer[] = [];
  #lines = 0;

  constructor(input: Readable, output: Writable) {
    this.input = input;
    this.output = output.on("error", () => {});
    input.on("data", (chunk: Buffer) => {
      this.#chunks.push(chunk);
      for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) this.#lines += 1;
    });
  }

  get bytes() {
    return Buffer.concat(this.#chunks);
  }

  get messages(): any[] {
    return this.bytes
      .toString()
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  }

  send(...messages: object[]) {
    const framed = (message: object) => (Array.isArray(message) ? message : { jsonrpc: "2.0", ...message });
    this.output.write(messages.map((message) => `${JSON.stringify(framed(message))}\n`).join(""));
  }

  get lines() {
    return this.#lines;
  }

  hasLines(count: number) {
    return until(() => this.#lines >= count);
  }
}

export class Proxied {
  readonly child: ChildProcessWithoutNullStreams;
  readonly client: End;
  readonly closed: Promise<any[]>;
  stderr = "";

  constructor(t: Test, home: Home, words: string[], cwd = home.folder) {
    this.child = spawn(process.execPath, [CLI, "mcp", ...words], { env: home.env, cwd });
    this.client = new End(this.child.stdout, this.child.stdin);
    this.child.stderr.on("data", (text) => (this.stderr += text));
    this.closed = once(this.child, "close");
    t.teardown(() => void this.child.kill("SIGKILL"));
  }
}

/** The proxy, with the test as both its client and its server. `mark` tells one command line from another. */
export async function converse(
  t: Test,
  home: Home,
  { flags = [] as string[], name = "demo", mark = "", cwd = home.folder } = {},
) {
  const path = join(home.folder, randomUUID().slice(0, 8));
  const listener = createServer({ allowHalfOpen: true }).listen(path);
  const connection = once(listener, "connection");
  home.env.PUPPET = path;
  const proxy = new Proxied(t, home, ["--name", name, ...flags, "--", process.execPath, "-e", PUPPET, mark], cwd);
  const [socket] = (await connection) as Socket[];
  listener.close();
  const [client, server] = [proxy.client, new End(socket!, socket!)];
  socket!.on("end", () => socket!.end());

  /** Sends messages, and waits until the other side has them. */
  const sayer =
    (from: End, to: End) =>
    async (...messages: object[]) => {
      const expected = to.lines + messages.length;
      from.send(...messages);
      await to.hasLines(expected);
    };
  const [ask, answer] = [sayer(client, server), sayer(server, client)];
  return {
    proxy,
    client,
    server,
    ask,
    answer,
    exchange: async (request: object, result: object) => {
      const id = randomUUID();
      await ask({ ...request, id });
      await answer({ id, result });
    },
    close: async () => {
      client.output.end();
      await proxy.closed;
    },
  };
}

export function call(id: unknown, name = "echo", input: object = {}, toolUseId?: string) {
  const _meta = toolUseId ? { "claudecode/toolUseId": toolUseId } : undefined;
  return { id, method: "tools/call", params: { name, arguments: input, _meta } };
}

export const cancel = (requestId: unknown) => ({
  method: "notifications/cancelled",
  params: { requestId, reason: "enough" },
});
export const text = (words: string) => ({ content: [{ type: "text", text: words }] });

/** For each call, in the order of their starts: its tool or method, and how each of its receipts says that it stands. */
export async function stories(home: Home) {
  const calls = new Map<string, string[]>();
  for (const { runtime, subject } of await home.entries()) {
    if (runtime.channel !== "mcp" || !subject.correlation_id) continue;
    const story = calls.get(subject.correlation_id) ?? [runtime.tool_name?.replace("mcp__demo__", "") ?? runtime.event];
    calls.set(subject.correlation_id, [...story, runtime.ending ?? runtime.cause ?? subject.outcome.status]);
  }
  return [...calls.values()].map((story) => story.join(" "));
}

export const causesOfGaps = async (home: Home) =>
  (await home.entries()).flatMap(({ runtime }) =>
    runtime.missed ? `${runtime.missed.channel} ${runtime.missed.cause}` : [],
  );

/** The result that stands for a tool call that the proxy has refused. */
export const refusal = (reason: RegExp) => ({ isError: true, content: [{ type: "text", text: reason }] });

export function isAlive(pid: number) {
  return !/^(Z|$)/.test(
    spawnSync("ps", ["-o", "stat=", "-p", `${pid}`])
      .stdout.toString()
      .trim(),
  );
}
