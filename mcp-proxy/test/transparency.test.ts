import { randomBytes } from "node:crypto";
import { once } from "node:events";
import t from "tap";
import { Home, until } from "../../test-support/home.ts";
import { call, converse, Proxied, stories, text } from "./support.ts";

t.test("bytes pass unchanged, whatever they are", async (t) => {
  const home = await Home.started(t);
  const json = Buffer.from(
    '\r\n\n[]\nnull\n{"method":"new/thing" , "id":1.0}\n\uFEFF{"id":{}}\n"no newline at the end"',
  );
  const noise = Buffer.concat([Buffer.from('not json\r\n{"half":'), randomBytes(1_000_000), json]);
  const cases: [string[], Buffer, RegExp][] = [
    [[], json, /^$/],
    [["--require-receipt"], json, /^$/],
    [[], noise, /^(.*It is not JSON.*\n){16,200}$/],
  ];
  for (const [flags, sent, warnings] of cases) {
    const proxy = new Proxied(t, home, [...flags, "--", "cat"]);
    proxy.client.output.end(sent);
    t.same(await proxy.closed, [0, null]);
    t.ok(proxy.client.bytes.equals(sent), `with flags: ${flags.join()}`);
    t.match(proxy.stderr, warnings, "thousands of unreadable lines are not as many gaps");
  }
});

t.test("a message of 8 MB, and one with a raw U+2028 that comes a byte at a time", async (t) => {
  const home = await Home.started(t);
  const { client, server, answer, close } = await converse(t, home);
  const slow = Buffer.from(`${JSON.stringify(call(1, "slow", { text: "one\u2028two é" }))}\r\n`);
  for (const [index, byte] of slow.entries()) {
    client.output.write(Buffer.of(byte));
    while (server.bytes.length <= index) await once(server.input, "data");
  }
  t.ok(server.bytes.equals(slow));
  const large = text("word ".repeat(1_700_000));
  await answer({ id: 1, result: large });
  t.ok(client.messages[0].result.content[0].text === large.content[0]!.text);
  await close();
  t.same(await stories(home), ["slow pending success"]);
  t.same((await home.list("--channel", "mcp"))[0].input, { text: "one\u2028two é" });
});

t.test("a message past the daemon's limit is forwarded, and becomes a gap", async (t) => {
  const home = await Home.started(t);
  const { proxy, client, server, ask, answer, close } = await converse(t, home);
  const bulk = "x".repeat(65 * 1024 * 1024);
  await ask(
    { method: "tools/call", params: call(0, "upload", { bulk }, "toolu_up").params, id: 1 },
    call(2, "download"),
  );
  await answer({ id: 1, result: text("ok") }, { result: text(bulk), id: 2 });
  await close();
  t.ok(server.bytes.length > bulk.length && client.bytes.length > bulk.length);
  t.same((await stories(home)).sort(), ["download pending unobserved", "upload success"]);
  t.match(proxy.stderr, /start of a tools\/call of demo was not recorded.*limit[^]*end of a tools\/call/);
  await home.stop();
  t.match(await home.list("--event", "gap"), [
    { missed: { cause: "too-large", channel: "mcp", tool_name: "mcp__demo__upload", call_ids: ["toolu_up"] } },
    { missed: { cause: "too-large", tool_name: "mcp__demo__download" } },
  ]);
});

t.test("a client that does not read holds up the server, and then gets everything", async (t) => {
  const home = new Home(t);
  const total = 40_000_000;
  const flood = `let sent = 0; const line = "x".repeat(99_999) + "\\n";
    (function more() { while (sent < ${total}) { sent += line.length; if (!process.stdout.write(line)) return process.stdout.once("drain", more) } })();
    let seen = -1; setInterval(() => { if (seen === sent) console.error("stalled at", sent); seen = sent }, 300).unref();`;
  const proxy = new Proxied(t, home, ["--", process.execPath, "-e", flood]);
  proxy.client.input.pause();
  const [, stalledAt] = await until(() => /stalled at (\d+)/.exec(proxy.stderr));
  t.ok(Number(stalledAt) < total / 10, `the server got ${stalledAt} bytes out`);
  proxy.client.input.resume();
  t.same(await proxy.closed, [0, null]);
  t.equal(proxy.client.bytes.length, total);
});
