import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { Test } from "tap";
import { callOnce } from "../../../emitter-sdk/connection.ts";
import { Home, until } from "../../../test-support/home.ts";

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

type Answer = (response: ServerResponse, callIds: string[]) => unknown;

/** A collector on loopback. It answers with `status`, unless it has an `answer`. */
export async function collect(t: Test, tls?: { cert: string; key: string }) {
  const collector = {
    status: 200,
    url: "",
    raw: "",
    requests: [] as any[],
    spans: [] as ReturnType<typeof spansIn>,
    answer: undefined as Answer | undefined,
  };
  const server = tls ? createTlsServer({ cert: readFileSync(tls.cert), key: readFileSync(tls.key) }) : createServer();
  server.on("request", async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    collector.requests.push(request);
    collector.raw += body;
    if (collector.answer)
      return collector.answer(
        response,
        spansIn(body).map(({ attributes }) => attributes["gen_ai.tool.call.id"]),
      );
    if (collector.status === 200) collector.spans.push(...spansIn(body));
    response.writeHead(collector.status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.teardown(() => server.close().closeAllConnections());
  collector.url = `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as any).port}`;
  return collector;
}

export const statusOf = (home: Home) => callOnce<any>(home.paths.emitSocket, "status");
export const exported = (home: Home) =>
  until(async () => {
    const { receipts, opentelemetry } = await statusOf(home);
    return opentelemetry?.exported === receipts && opentelemetry;
  });
export const bash = (event: string, id: string, more = {}) => ({
  hook_event_name: event,
  tool_name: "Bash",
  tool_use_id: id,
  tool_input: { command: "git push origin private-branch" },
  ...more,
});

/** A running daemon that exports to a collector of its own. */
export async function exporting(t: Test, moreConfig = "") {
  const [collector, home] = [await collect(t), new Home(t)];
  mkdirSync(home.paths.home);
  home.configure(`[opentelemetry]\nendpoint = "${collector.url}"\n${moreConfig}`);
  await home.start();
  /** Records calls that travel in one request. */
  const record = async (...callIds: string[]) => {
    const emitter = await home.connect();
    await Promise.all(callIds.map((callId) => emitter.emit({ tool: "Bash", sessionId: "s", callId })));
    await emitter.close();
  };
  return { collector, home, record };
}
