import t from "tap";
import { Home, until } from "../../test-support/home.ts";
import { call, cancel, converse, refusal, stories, text } from "./support.ts";

const STRICT = { flags: ["--require-receipt"] };

t.test("with the daemon down calls go through as gaps, and the proxy finds it again", async (t) => {
  const home = new Home(t);
  const { proxy, exchange, close } = await converse(t, home);
  const warnings = () => proxy.stderr.match(/was not recorded/g)?.length;
  await exchange({ method: "tools/list" }, { tools: [{ name: "echo" }] });
  await exchange(call(0, "missed"), text(""));
  await until(() => warnings() === 2);
  await home.start();
  await exchange(call(0, "first"), text(""));
  await until(async () => (await stories(home)).includes("first pending success"));
  await home.stop();
  await home.start();
  await exchange(call(0, "second"), text(""));
  await close();
  t.same(await stories(home), ["first pending success", "second pending success"]);
  t.match(await home.list("--event", "tools-pinned"), [{ mcp: { tools: [{ name: "echo" }] } }]);
  t.match(await home.verify("--full"), { valid: true, gaps: 2 });
  t.equal(warnings(), 2);
});

t.test("it waits for its last acknowledgements, but not for a hung daemon once it is told to end", async (t) => {
  const home = await Home.started(t);
  const [waiting, hurried] = [await converse(t, home), await converse(t, home)];
  home.daemon!.kill("SIGSTOP");
  for (const { exchange, client } of [waiting, hurried]) {
    await exchange(call(0), text(""));
    client.output.end();
  }
  hurried.proxy.child.kill("SIGTERM");
  await hurried.proxy.closed;
  t.equal(hurried.proxy.stderr.match(/was not recorded/g)?.length, 2);
  t.equal(waiting.proxy.child.exitCode, null);
  home.daemon!.kill("SIGCONT");
  t.same(await waiting.proxy.closed, [0, null]);
  t.equal(waiting.proxy.stderr, "");
  t.ok((await stories(home)).includes("echo pending success"));
});

t.test("--require-receipt holds a call and its cancellation, and lets a ping go ahead", async (t) => {
  const home = await Home.started(t);
  const { client, server, close } = await converse(t, home, STRICT);
  home.daemon!.kill("SIGSTOP");
  client.send(call(1), cancel(1), { id: 2, method: "ping" });
  await server.hasLines(1);
  t.match(server.messages, { length: 1, 0: { method: "ping" } });
  home.daemon!.kill("SIGCONT");
  await server.hasLines(3);
  t.same(await stories(home), ["echo pending cancelled"]);
  t.match(server.messages.slice(1), [{ method: "tools/call" }, { method: "notifications/cancelled" }]);

  client.send(call(3, "last"));
  await close();
  t.match(server.messages.at(-1), { id: 3 }, "the end of the input waits behind a call");
});

t.test("--require-receipt refuses what can't be recorded, between the server's lines", async (t) => {
  const home = new Home(t);
  const { proxy, client, server, ask, close } = await converse(t, home, STRICT);
  server.output.write('{"method":"notifications/');
  await until(() => client.bytes.length > 0);
  client.send(call("a"), cancel("a"), [call(2), { id: 3, method: "ping" }], call(undefined));
  await ask({ id: 4, method: "ping" });
  await until(() => proxy.stderr.match(/start of a/g)?.length === 3);
  client.send({ id: 5, method: "resources/read" }, { id: 6, method: "tools/call", params: { name: "a", task: {} } });
  await until(() => proxy.stderr.match(/start of a/g)?.length === 5);
  server.output.write('message"}\n');
  await client.hasLines(5);
  const error = { code: -31001, message: /did not run.*daemon start/ };
  const result = refusal(error.message);
  t.match(client.messages, [
    { method: "notifications/message" },
    { id: "a", result },
    [
      { id: 2, result },
      { id: 3, error },
    ],
    { id: 5, error },
    { id: 6, error },
  ]);
  await close();
  t.same(server.messages, [{ jsonrpc: "2.0", id: 4, method: "ping" }]);
});

t.test("--require-receipt refuses a call past the size limit", async (t) => {
  const home = await Home.started(t);
  const { client, server, close } = await converse(t, home, STRICT);
  client.send({ params: call(0, "big", { bulk: "x".repeat(65 * 1024 * 1024) }).params, method: "tools/call", id: 1 });
  await close();
  t.match(client.messages, [{ id: 1, result: refusal(/limit/) }]);
  t.equal(server.bytes.length, 0);
});
