import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CreateMessageRequestSchema, ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import t from "tap";
import { CLI, Home, until } from "../../test-support/home.ts";
import { ROOT } from "../../test-support/shared.ts";
import { refusal, stories } from "./support.ts";

/** What `use` gets from a reference server, directly and through the proxy. */
function bothWays(home: Home, [name, ...words]: string[], calls: number, use: (client: Client) => Promise<unknown[]>) {
  const server = [join(ROOT, `node_modules/@modelcontextprotocol/${name}/dist/index.js`), ...words];
  const counts = async () => (await stories(home)).map((story) => story.split(" ").length);
  // The SDK kills a server that takes long to exit, as the proxy does while it waits for a busy daemon.
  const recorded = () => until(async () => (await counts()).filter((words) => words === 3).length >= calls);
  return Promise.all(
    [server, [CLI, "mcp", "--name", "demo", "--", process.execPath, ...server]].map(async (args) => {
      const client = new Client({ name: "test", version: "1" }, { capabilities: { sampling: {}, elicitation: {} } });
      const sample = { model: "m", role: "assistant", content: { type: "text", text: "sampled" } };
      client.setRequestHandler(CreateMessageRequestSchema, () => sample);
      client.setRequestHandler(ElicitRequestSchema, () => ({ action: "decline" }));
      await client.connect(
        new StdioClientTransport({ command: process.execPath, args, env: home.env as any, stderr: "ignore" }),
      );
      const answers = await use(client);
      await recorded().finally(() => client.close());
      return answers;
    }),
  );
}

t.jobs = 2;

t.test("server-everything answers the same, with progress, cancellation and its own requests", async (t) => {
  const home = await Home.started(t);
  const [direct, proxied] = await bothWays(home, ["server-everything"], 11, async (client) => {
    const call = (name: string, input = {}, options = {}) =>
      client.callTool({ name, arguments: input }, undefined, options).catch(String);
    const [progress, stop] = [[] as unknown[], new AbortController()];
    // The SDK drops a notification that arrives together with the result, so they are taken from the transport.
    const deliver = client.transport!.onmessage!;
    client.transport!.onmessage = (message: any) => {
      if (message.params?.total === 3) progress.push(message.params);
      deliver(message);
    };
    return [
      client.getServerVersion(),
      await call("echo", { message: "é\u2028" }),
      await call("get-sum", { a: "wrong" }),
      await call("get-tiny-image"),
      await call("trigger-long-running-operation", { duration: 0.3, steps: 3 }, { onprogress() {} }),
      await call(
        "trigger-long-running-operation",
        { duration: 1, steps: 10 },
        { signal: stop.signal, onprogress: () => stop.abort("no") },
      ),
      await call("trigger-sampling-request", { prompt: "hi" }),
      await call("trigger-elicitation-request"),
      await client.getPrompt({ name: "simple-prompt" }),
      await client.readResource({ uri: (await client.listResources()).resources[0]!.uri }),
      await client.listTools(),
      progress,
    ];
  });
  t.strictSame(proxied, direct);
  t.match(proxied!.at(-1), { length: 3 });
  t.same(await stories(home), [
    "echo pending success",
    "get-sum pending failure",
    "get-tiny-image pending success",
    "trigger-long-running-operation pending success",
    "trigger-long-running-operation pending cancelled",
    "trigger-sampling-request pending success",
    "sampling/createMessage pending success",
    "trigger-elicitation-request pending success",
    "elicitation/create pending denied",
    "prompts/get pending success",
    "resources/read pending success",
  ]);
  t.match(await home.verify("--full"), { valid: true, gaps: 0 });
});

t.test("the SDK takes a refusal as the tool's result, even from a tool with an output schema", async (t) => {
  const home = new Home(t);
  const server = join(ROOT, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");
  const args = [CLI, "mcp", "--require-receipt", "--", process.execPath, server];
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: home.env as any, stderr: "ignore" }),
  );
  const { name } = (await client.listTools()).tools.find(({ outputSchema }) => outputSchema)!;
  t.match(await client.callTool({ name }).finally(() => client.close()), refusal(/did not run/));
});

t.test("server-filesystem answers the same", async (t) => {
  const home = await Home.started(t);
  const folder = join(home.folder, "files");
  mkdirSync(folder);
  writeFileSync(join(folder, "large.txt"), "a line\n".repeat(100_000));
  const [direct, proxied] = await bothWays(home, ["server-filesystem", folder], 3, async (client) => [
    await client.listTools(),
    await client.callTool({ name: "list_directory", arguments: { path: folder } }),
    await client.callTool({ name: "read_text_file", arguments: { path: join(folder, "large.txt") } }),
    await client.callTool({ name: "read_text_file", arguments: { path: join(folder, "absent") } }),
  ]);
  t.strictSame(proxied, direct);
  t.same(await stories(home), [
    "list_directory pending success",
    "read_text_file pending success",
    "read_text_file pending failure",
  ]);
});
