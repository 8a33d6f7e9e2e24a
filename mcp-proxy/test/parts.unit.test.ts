import fc from "fast-check";
import t from "tap";
import { JsonSummary } from "../json-summary.ts";
import { Lines } from "../lines.ts";
import { parseLine } from "../messages.ts";
import { parseProxyOptions } from "../options.ts";

function cut(bytes: Buffer, size: number) {
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
    bytes.subarray(index * size, (index + 1) * size),
  );
}

t.test("lines are the same however the stream is cut", async (t) => {
  const line = fc.string({ unit: fc.constantFrom("a", "\r", "\u2028", "é") }).map((text) => `${text}\n`);
  const holds = fc.property(fc.array(line), fc.integer({ min: 1, max: 20 }), (expected, size) => {
    const [lines, found] = [new Lines(), [] as string[]];
    for (const chunk of cut(Buffer.from(expected.join("")), size))
      lines.push(chunk, ({ bytes }) => found.push(`${bytes.toString()}`));
    return JSON.stringify(found) === JSON.stringify(expected);
  });
  t.equal(fc.check(holds, { seed: 1, numRuns: 300 }).counterexample, null);
});

t.test("a summary keeps what names a call, and drops its bulk", async (t) => {
  const name = fc.string({ unit: fc.constantFrom('"', "\\", "{", "]", "é", "a") });
  const holds = fc.property(
    fc.jsonValue(),
    name,
    fc.integer({ min: 1, max: 50 }),
    fc.boolean(),
    (bulk, id, size, isBatch) => {
      const message = (inside: unknown, long: string) => {
        const single = { params: { arguments: inside, long, name: id, _meta: { id } }, id };
        return JSON.stringify(isBatch ? [single, single] : single);
      };
      const summary = new JsonSummary();
      for (const chunk of cut(Buffer.from(message({ params: bulk }, `${id}x`.repeat(1100))), size)) summary.push(chunk);
      return summary.bytes.toString() === message({}, "");
    },
  );
  t.equal(fc.check(holds, { seed: 1, numRuns: 200 }).counterexample, null);
});

t.test("a line of millions of containers is read without building them", async (t) => {
  const read = (text: string) => parseLine("client", { bytes: Buffer.from(text), isSummary: false });
  const dense = `{"params":{"arguments":[${"{},".repeat(1_000_000)}0],"name":"a"},"method":"tools/call","id":1}`;
  const [message] = read(dense).messages;
  t.same([message!.id, message!.params, message!.content.length], ["1", { arguments: [], name: "a" }, dense.length]);
  t.equal(read(`[${"{},".repeat(1_000_000)}${dense}]`).unreadable, "too-large");
  t.equal(read('\uFEFF{"id":2,"result":{}}').messages[0]!.content.toString(), '{"id":2,"result":{}}');
});

t.test("a line that is not JSON is unreadable, unless it is blank or a server's log", async (t) => {
  const sides = (text: string) =>
    (["client", "server"] as const).filter(
      (side) => parseLine(side, { bytes: Buffer.from(`${text}\n`), isSummary: false }).unreadable === "not-json",
    );
  for (const text of ['{"id":1,"a":NaN}', '{"id":1}{"id":2}', ' [ { "id":1},]', '{"id":1} // one', '{"half":'])
    t.same(sides(text), ["client", "server"], text);
  for (const text of ["{'id':1}", "Content-Length: 9", '[INFO] got {"id":1}', "{ port: 80 }"])
    t.same(sides(text), ["client"], text);
  for (const text of ["", " \t\r", "\uFEFF", "null", "[]", '{"id":1}\r']) t.same(sides(text), [], text);
});

t.test("a server that is given no name takes one from its command", async (t) => {
  const names = {
    "npx -y @modelcontextprotocol/server-filesystem@2.1 /home/dev": "server-filesystem",
    "/usr/bin/node /opt/notes/dist/index.js": "notes",
    "env KEY=secret uvx mcp-server-git": "mcp-server-git",
    "python3 -m weather": "weather",
    node: "server",
  };
  for (const [command, name] of Object.entries(names))
    t.equal(parseProxyOptions(["--", ...command.split(" ")])?.name, name);
});
