import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createConnection } from "node:net";
import t from "tap";
import { callOnce } from "../../emitter-sdk/connection.ts";
import { encodeFrame } from "../../emitter-sdk/frames.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { digestOf } from "../../receipt/digest.ts";
import { Home } from "../../test-support/home.ts";

const home = await Home.started(t);
const bystander = await home.connect();
t.afterEach(() => bystander.emit({ tool: "t", sessionId: "bystander" }));

const event = (members: string) =>
  `{"session_id":"s","hook_event_name":"PostToolUse","tool_name":"mcp__a__b",${members}}`;
const latest = async () => (await home.entries()).findLast(({ runtime }) => runtime.channel === "claude-code")!;

async function replyTo(bytes: Buffer) {
  const socket = createConnection(home.paths.emitSocket).end(bytes);
  return Buffer.concat(await socket.toArray()).toString();
}

t.test("lone surrogates, NUL and __proto__ are hashed as they came", async (t) => {
  const input = '{"__proto__":{"a":1},"text":"\\ud800 \\u0000"}';
  t.equal((await home.hook(event(`"tool_use_id":"a\\u0000\\udc00","tool_input":${input}`))).code, 0);
  const { details, subject } = await latest();
  t.equal(JSON.stringify(details.input), input);
  t.equal(subject.action.parameters_hash, digestOf(`{"salt":"${details.salt}","value":${input}}`));
  t.match(await home.verify("--full"), { valid: true });
});

t.test("an event of exactly the largest size gets a receipt, and one byte more does not", async (t) => {
  const filler = "x".repeat(LIMITS.eventBytes - event('"tool_use_id":"big","tool_response":""').length);
  t.same(await home.hook(event(`"tool_use_id":"big","tool_response":"${filler}"`)), {
    code: 0,
    stdout: "",
    stderr: "",
  });
  t.equal((await latest()).subject.correlation_id, "big");
  t.match(await home.hook(event(`"tool_use_id":"big","tool_response":"${filler}x"`)), { code: 1, stderr: /limit/ });
});

t.test("more large events at once than the daemon holds are all recorded", async (t) => {
  const output = "x".repeat(45 * 1024 * 1024);
  const emitters = await Promise.all([1, 2, 3, 4, 5].map(() => home.connect()));
  const acknowledgements = await Promise.all(
    emitters.map((emitter) => emitter.emit({ tool: "t", sessionId: "large", output })),
  );
  t.equal(new Set(acknowledgements.map(({ sequence }) => sequence)).size, 5);
});

t.test("nesting is taken up to the limit, and brackets in strings do not count", async (t) => {
  const nested = (depth: number) =>
    event(`"tool_input":${"[".repeat(depth - 1)}"\\\\","\\"${"[".repeat(999)}"${"]".repeat(depth - 1)}`);
  t.equal((await home.hook(nested(LIMITS.eventDepth))).code, 0);
  t.match(await home.hook(nested(LIMITS.eventDepth + 1)), { code: 1, stderr: /nested deeper/ });
  t.match(await home.hook("[".repeat(20_000_000)), { code: 1, stderr: /nested deeper/ });
});

t.test("a bad event is refused with its cause, and without its content", async (t) => {
  const refusals: [string, RegExp][] = [
    ["", /empty/],
    ['{"session_id":"s","command": PRIVATE}', /not valid JSON/],
    ["[1]", /not a JSON object/],
    ['{"session_id":"","hook_event_name":"Stop"}', /session_id is missing or empty/],
    ['{"session_id":"s"}', /hook_event_name/],
    [`{"session_id":"${"PRIVATE".repeat(200)}","hook_event_name":"Stop"}`, /longer than/],
  ];
  for (const [input, cause] of refusals) {
    const { code, stderr } = await home.hook(input);
    t.match({ code, stderr }, { code: 1, stderr: cause });
    t.notMatch(stderr + home.log, /PRIVATE/);
  }
  t.equal((await home.hook(`\ufeff${event('"tool_input":{}')}\r\n`)).code, 0);
});

t.test("a bad frame is refused with its cause", async (t) => {
  const frame = encodeFrame({ kind: "sdk", id: randomUUID(), payload: Buffer.from("{}") });
  t.match(await replyTo(Buffer.from("GET / HTTP/1.1\r\n\r\n")), /past the limit/);
  t.match(await replyTo(Buffer.of(0, 0, 0, 2, 0xc1, 0xc1)), /not the msgpack array/);
  t.match(await replyTo(frame.subarray(0, -1)), /ended in the middle/);
  t.match(await replyTo(encodeFrame({ kind: "sdk", id: "7", payload: Buffer.from("{}") })), /UUID/);
});

t.test("senders that stall in large frames hold up no small event", async (t) => {
  const stalled = [1, 2, 3, 4].map(() => createConnection(home.paths.emitSocket));
  await Promise.all(stalled.map((socket) => once(socket, "connect")));
  for (const socket of stalled) socket.write(Buffer.of(3, 255, 0, 0, 0x94));
  t.equal((await home.hook(event('"tool_input":{}'))).code, 0);
  for (const socket of stalled) socket.destroy();
  t.equal(
    (await home.hook(event(`"tool_response":"${"x".repeat(40_000_000)}"`))).code,
    0,
    "and their room is given back",
  );
});

t.test("an emitter can't give commands, or speak as the daemon", async (t) => {
  for (const kind of ["stop", "rotate", "forget", "constructor"]) {
    await t.rejects(callOnce(home.paths.emitSocket, kind, { sequence: 2 }), /does not serve/);
  }
  const { gaps } = await home.cli("daemon", "status").then(() => home.verify());
  const claim = { channel: "daemon", facts: { channel: "daemon", erased: [[1, 9]] }, missed: {} };
  await home.hook({ hook_event_name: "gap", ...claim });
  await home.hook({
    hook_event_name: "break",
    agent_id: '","channel":"daemon"',
    agent_type: 'details_hash":"',
    ...claim,
  });
  t.match(await home.verify(), { valid: true, gaps, erased: 0 });
});
