import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import t, { type Test } from "tap";
import { opentelemetrySchema } from "../../../daemon/config/destinations.ts";
import { callOnce } from "../../../emitter-sdk/connection.ts";
import { needsOpenssl, selfSigned } from "../../../test-support/certificates.ts";
import { Home, until } from "../../../test-support/home.ts";
import { loadedSources } from "../../../test-support/loaded.ts";

/** The values of one field of a protobuf message: bytes, or a number. */
function field(message: Buffer, wanted: number): any[] {
  const values = [];
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (message[at]! & 127) * scale;
      if (message[at++]! < 128) return value;
    }
  };
  while (at < message.length) {
    const tag = varint();
    const length = tag % 8 === 2 ? varint() : { 1: 8, 5: 4 }[tag % 8];
    const value = length === undefined ? varint() : message.subarray(at, (at += length));
    if (tag >> 3 === wanted) values.push(value);
  }
  return values;
}

const anyValue = (value: Buffer): unknown =>
  field(value, 1)[0]?.toString() ??
  field(value, 3)[0] ??
  field(value, 2)[0] ??
  field(field(value, 5)[0], 1).map(anyValue);

function spansIn(request: Buffer) {
  const spans = field(request, 1).flatMap((resource) => field(resource, 2).flatMap((scope) => field(scope, 2)));
  return spans.map((span) => ({
    trace: field(span, 1)[0].toString("hex"),
    id: field(span, 2)[0].toString("hex"),
    name: field(span, 5)[0].toString(),
    kind: field(span, 6)[0],
    start: Number(field(span, 7)[0].readBigUInt64LE() / 1_000_000n),
    end: Number(field(span, 8)[0].readBigUInt64LE() / 1_000_000n),
    status: field(field(span, 15)[0], 3)[0] ?? 0,
    attributes: Object.fromEntries(field(span, 9).map((pair) => [field(pair, 1)[0], anyValue(field(pair, 2)[0])])),
  }));
}

async function collect(t: Test, tls?: { cert: string; key: string }) {
  const collector = { status: 200, url: "", raw: "", requests: [] as any[], spans: [] as ReturnType<typeof spansIn> };
  const server = tls ? createTlsServer({ cert: readFileSync(tls.cert), key: readFileSync(tls.key) }) : createServer();
  server.on("request", async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    collector.requests.push(request);
    collector.raw += body;
    if (collector.status === 200) collector.spans.push(...spansIn(body));
    response.writeHead(collector.status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.teardown(() => server.close().closeAllConnections());
  collector.url = `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as any).port}`;
  return collector;
}

const statusOf = (home: Home) => callOnce<any>(home.paths.emitSocket, "status");
const exported = (home: Home) =>
  until(async () => {
    const { receipts, opentelemetry } = await statusOf(home);
    return opentelemetry?.exported === receipts && opentelemetry;
  });
const bash = (event: string, id: string, more = {}) => ({
  hook_event_name: event,
  tool_name: "Bash",
  tool_use_id: id,
  tool_input: { command: "git push origin private-branch" },
  ...more,
});

t.test("each call is one span that carries its receipt's hash, through outages and restarts", async (t) => {
  const collector = await collect(t);
  const home = await Home.started(t);
  await home.hook(bash("PostToolUse", "before-it-was-configured"));
  home.configure(`[opentelemetry]\nendpoint = "${collector.url}"`);
  for (const event of [
    bash("PreToolUse", "good"),
    bash("PreToolUse", "bad"),
    bash("PreToolUse", "open"),
    bash("PostToolUse", "good"),
    bash("PostToolUseFailure", "bad", { error: "private-error" }),
    { hook_event_name: "SessionEnd" },
  ]) {
    await home.hook(event);
  }
  await exported(home);
  const ids = () => collector.spans.map(({ attributes }) => attributes["gen_ai.tool.call.id"]);
  t.same(ids(), ["good", "bad", "open"]);
  const [good, bad, open] = collector.spans;
  const entries = await home.entries();
  const [start, end] = entries.filter(({ subject }) => subject.correlation_id === "good").map(({ subject }) => subject);
  t.match(good, {
    name: "execute_tool Bash",
    kind: 1,
    status: 0,
    start: Date.parse(start.action.timestamp),
    end: Date.parse(end.action.timestamp),
    attributes: {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": "Bash",
      "gen_ai.conversation.id": "s1",
      "tool_receipts.egress": ["push"],
      "tool_receipts.receipt.sequence": end.chain.sequence,
      "tool_receipts.receipt.hash": entries[end.chain.sequence]!.subject.chain.previous_receipt_hash,
    },
  });
  t.match(bad, { trace: good!.trace, status: 2, attributes: { "error.type": "tool_error" } });
  t.match(open, { status: 0, end: open!.start, attributes: { "tool_receipts.outcome": "unobserved" } });
  t.notMatch(collector.raw, /private-/, "no content by default");
  t.match(collector.requests[0], { url: "/v1/traces", headers: { "content-type": "application/x-protobuf" } });

  collector.status = 401;
  await home.hook(bash("PostToolUse", "held"));
  t.match(await until(async () => (await statusOf(home)).opentelemetryProblem), /status 401/);
  await home.stop("SIGKILL");
  collector.status = 200;
  await home.start();
  await exported(home);

  collector.status = 400;
  await home.hook(bash("PostToolUse", "refused"));
  t.match(await exported(home), { refusedSpans: 1 });
  collector.status = 200;
  await home.hook(bash("PostToolUse", "last"));
  await home.stop();
  t.same(ids().slice(3), ["held", "last"]);
  t.equal(new Set(collector.spans.map(({ id }) => id)).size, 5);
});

t.test("over TLS, with headers and redacted details", needsOpenssl, async (t) => {
  const home = new Home(t);
  const tls = selfSigned(home.folder, "collector");
  const collector = await collect(t, tls);
  const headers = join(home.folder, "headers");
  writeFileSync(headers, "\ufeff# ours\r\nAuthorization: Bearer let-me-in\r\n\r\n");
  const settings = `[opentelemetry]\nendpoint = "${collector.url}/otlp/"\nheaders_file = "${headers}"\ndetails = true\n`;
  mkdirSync(home.paths.home);
  home.configure(settings);
  await home.start();
  await home.hook(bash("PostToolUse", "a", { tool_input: { command: "mysql --password=Zq8mVx41LpTk shop" } }));
  t.match(await until(async () => (await statusOf(home)).opentelemetryProblem), /SELF_SIGNED/);
  home.configure(`${settings}ca_file = "${tls.cert}"`);
  await exported(home);
  t.match(collector.requests[0], { url: "/otlp/v1/traces", headers: { authorization: "Bearer let-me-in" } });
  t.match(collector.spans[0]!.attributes["gen_ai.tool.call.arguments"], /"command":"mysql --password=/);
  t.notMatch(collector.raw + home.everything(), /Zq8mVx41LpTk|let-me-in/);
});

t.test("an endpoint that would leak is refused", async (t) => {
  const accepts = (settings: object) => opentelemetrySchema.safeParse(settings).success;
  for (const endpoint of ["http://collector.example", "https://a:b@collector.example", "localhost:4318", "x y"]) {
    t.notOk(accepts({ endpoint }), endpoint);
  }
  t.ok(accepts({ endpoint: "http://collector.example", allow_plaintext: true }));
});

t.test("neither OpenTelemetry nor NATS is loaded unless it is configured", async (t) => {
  const home = new Home(t);
  home.env.NODE_DEBUG = "esm";
  await home.start();
  await home.stop();
  t.notMatch(loadedSources(home.log), /@opentelemetry|@nats-io/);
  home.configure(`[opentelemetry]\nendpoint = "${(await collect(t)).url}"`);
  await home.start();
  await exported(home);
  await home.stop();
  t.match(loadedSources(home.log), /@opentelemetry/);
});
