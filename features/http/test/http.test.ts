import { once } from "node:events";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import t from "tap";
import { callOnce } from "../../../emitter-sdk/connection.ts";
import { LIMITS } from "../../../emitter-sdk/limits.ts";
import { Home } from "../../../test-support/home.ts";
import { hookUrl } from "../limits.ts";
import { tokenPath } from "../token.ts";

const statusOf = (home: Home) => callOnce<any>(home.paths.emitSocket, "status");
const eventOf = (id: string, rest = {}) =>
  JSON.stringify({ session_id: "s1", hook_event_name: "PreToolUse", tool_name: "Bash", tool_use_id: id, ...rest });

async function takePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return { port: (server.address() as any).port as number, free: () => once(server.close(), "close") };
}

async function listening(t) {
  const home = await Home.started(t);
  const { port, free } = await takePort();
  await free();
  home.configure(`[http]\nport = ${port}\n`);
  t.equal((await statusOf(home)).httpPort, port);
  const token = readFileSync(tokenPath(home.paths), "utf8").trim();
  async function post(body: string, headers = {}, options = {}) {
    const all = { authorization: `Bearer ${token}`, ...headers };
    const sent = request(hookUrl(port), { method: "POST", headers: all, agent: false, ...options }).end(body);
    const [response] = await once(sent, "response");
    return { status: response.statusCode, body: await text(response) };
  }
  return { home, port, token, post };
}

t.test("nothing listens, and no token is made, unless a port is configured", async (t) => {
  const home = await Home.started(t);
  t.match(await statusOf(home), { httpPort: undefined, httpProblem: undefined });
  t.notOk(statSync(tokenPath(home.paths), { throwIfNoEntry: false }));
});

t.test("what was answered is redacted and on disk, and a pass has no opinion", async (t) => {
  const { home, token, post } = await listening(t);
  const secret = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const bodies = Array.from({ length: 20 }, (_, at) =>
    eventOf(`c${at}`, { tool_input: { command: `echo ${secret}`, description: "x ".repeat(at < 2 ? 300_000 : 1) } }),
  );
  const replies = await Promise.all(bodies.map((body) => post(body)));
  await home.stop("SIGKILL");
  t.strictSame(replies, Array(20).fill({ status: 200, body: "{}" }));
  t.equal((await home.list("--channel", "claude-code")).length, 20);
  t.equal(statSync(tokenPath(home.paths)).mode & 0o777, 0o600);
  rmSync(tokenPath(home.paths));
  t.notOk([secret, token].some((value) => home.everything().includes(value)));
});

t.test("a request that is not the host's is refused, and leaves no receipt", async (t) => {
  const { home, token, post } = await listening(t);
  const event = eventOf("c1");
  t.equal((await post(event, { origin: "https://example.com" })).status, 403);
  t.equal((await post(event, { origin: "null" })).status, 403);
  t.equal((await post(event, { "sec-fetch-site": "none" })).status, 403);
  t.equal((await post(event, { host: "localhost.example.com" })).status, 403);
  t.equal((await post(event, {}, { path: "/other" })).status, 404);
  t.equal((await post(event, {}, { method: "PUT" })).status, 405);
  t.equal((await post("", { "content-length": LIMITS.eventBytes + 1 })).status, 413);
  t.strictSame(await post("{"), { status: 400, body: "The event is not valid JSON at position 1.\n" });
  for (const authorization of ["", "Bearer ", token, `Bearer ${token.slice(1)}`, `Bearer ${token}x`]) {
    t.equal((await post(event, { authorization })).status, 401);
  }
  t.match((await statusOf(home)).httpProblem, /last 5 .*RECEIPTS_HTTP_TOKEN/);
  t.strictSame(await home.list("--channel", "claude-code"), []);

  t.equal((await post(event, { "transfer-encoding": "chunked" })).status, 200);
  t.equal((await statusOf(home)).httpProblem, undefined);
});

t.test("a port that is taken is named, and tried again; the socket works meanwhile", async (t) => {
  const { home, post } = await listening(t);
  const { port, free } = await takePort();
  home.configure(`[http]\nport = ${port}\n`);
  t.match(await statusOf(home), { httpPort: undefined, httpProblem: new RegExp(`port ${port} \\(EADDRINUSE\\)`) });
  await t.rejects(post(eventOf("c1")), { code: "ECONNREFUSED" }, "the old port is given up");
  t.equal((await home.hook(eventOf("c1"))).code, 0);
  await free();
  t.match(await statusOf(home), { httpPort: port, httpProblem: undefined });
  home.configure("");
  t.equal((await statusOf(home)).httpPort, undefined);
});

t.test("a deleted token is replaced, and an empty one lets nobody in", async (t) => {
  const { home, post } = await listening(t);
  rmSync(tokenPath(home.paths));
  await statusOf(home);
  t.equal((await post(eventOf("c1"))).status, 401);
  writeFileSync(tokenPath(home.paths), "\n");
  t.match(await statusOf(home), { httpPort: undefined, httpProblem: /does not hold a token/ });
});

t.test("a sender that stalls does not keep the daemon from stopping", async (t) => {
  const { home, port, token, post } = await listening(t);
  const socket = connect(port, "127.0.0.1").on("error", () => {});
  socket.write(
    `POST /hook HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${token}\r\nContent-Length: 99\r\n\r\n{`,
  );
  t.equal((await post(eventOf("c1"))).status, 200);
  await home.stop();
  socket.destroy();
  t.equal((await home.entries()).at(-1).runtime.event, "daemon-stop");
});
