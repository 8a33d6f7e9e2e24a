import { once } from "node:events";
import { existsSync } from "node:fs";
import { request } from "node:http";
import t from "tap";
import { canonical } from "../../receipt/canonical.ts";
import { parseCheckpoint } from "../../receipt/checkpoint.ts";
import { rootByProof } from "../../receipt/inclusion.ts";
import { leafHash } from "../../receipt/merkle.ts";
import { Home, until } from "../../test-support/home.ts";
import { HomeSource } from "../home-source.ts";
import { serveDashboard } from "../server.ts";
import { startUi } from "./support.ts";

async function statusOf(url: string, options = {}) {
  const [response] = await once(request(url, options).end(), "response");
  return response.resume().statusCode;
}

t.test("it answers only on loopback, with its token and its own name, and only reads", async (t) => {
  const home = new Home(t);
  const { url, stop } = await startUi(t, home);
  const { origin, port } = new URL(url);
  t.match(url, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  for (const path of ["/", "/api/state", "/main.js", `/${"0".repeat(32)}/api/state`, "/%ff/"]) {
    t.equal(await statusOf(origin + path), 403, path);
  }
  for (const host of [`rebound.example:${port}`, "localhost.rebound.example"]) {
    t.equal(await statusOf(`${url}api/state`, { headers: { host } }), 403, host);
  }
  t.equal(await statusOf(`${url}api/state`, { headers: { host: "localhost:9000" } }), 200, "through a tunnel");
  t.equal(await statusOf(`${url}api/state`, { method: "POST" }), 405);
  for (const path of ["..%2fserver.js", "api/constructor"]) t.equal(await statusOf(url + path), 404, path);
  t.equal(await statusOf(`${url}api/calls?status=odd`), 400);

  const { headers } = await fetch(url);
  t.match(headers.get("content-security-policy"), /^default-src 'none'; script-src 'self';/);
  t.notMatch(headers.get("content-security-policy"), /unsafe|\*/);
  t.equal(headers.get("referrer-policy"), "no-referrer");
  t.match(await home.cli("ui", "--port", port), { code: 1, stderr: /can't be used \(EADDRINUSE\)/ });
  t.match(await home.cli("ui", "--port", "http"), { code: 2 });
  t.equal(await stop(), 0);
  t.notOk(existsSync(home.paths.home), "it has created nothing");
});

t.test("the address that a browser is started with works once", async (t) => {
  const { url, oneTimeUrl, close } = await serveDashboard(new HomeSource(new Home(t).paths), 0);
  t.teardown(close);
  t.equal((await fetch(oneTimeUrl, { redirect: "manual" })).headers.get("location"), new URL(url).pathname);
  t.equal(await statusOf(oneTimeUrl), 403);
});

t.test("long lists come in pages that leave nothing out", async (t) => {
  const home = await Home.started(t);
  const emitter = await home.connect();
  const calls = Array.from({ length: 620 }, (_, at) => ({
    tool: "Bash",
    sessionId: at < 580 ? "long" : `s${at}`,
    callId: `c${at}`,
  }));
  for (const status of ["pending", "success"] as const)
    await Promise.all(calls.map((call) => emitter.emit({ ...call, status })));
  await emitter.close();
  await home.stop();
  const { ask } = await startUi(t, home);
  const idsOf = (...pages: any[]) => pages.flatMap((page) => page.calls.map((call: any) => call.correlation_id));
  const expected = calls.slice(0, 580).map((call) => call.callId);

  const story = [await ask("session?id=long"), await ask("session?id=long&page=2")];
  t.strictSame(idsOf(...story.map(({ turns }) => ({ calls: turns[0].rows }))), expected);
  const last = story[1].turns[0].rows.at(-1);
  t.has(await ask(`session?id=long&at=${last.sequences[1]}`), { page: 2, pages: 2, marked: [last.sequence] });

  const pages = [await ask("calls?session=long")];
  while (pages.at(-1).older) pages.push(await ask(`calls?session=long&below=${pages.at(-1).older}`));
  t.strictSame(idsOf(...pages).reverse(), expected);
  t.match(await ask("sessions?limit=30&skip=30"), { sessions: { length: 11 }, total: 41 });

  const { receipt, inclusion } = await ask("receipt?sequence=300");
  const { size, root } = parseCheckpoint(inclusion.checkpoint)!;
  t.equal(rootByProof(leafHash(canonical(receipt)), 299, size, inclusion.path), root, "a receipt's proof is sound");
});

t.test("the chain is checked in the background, and again on request", async (t) => {
  const home = await Home.started(t);
  await home.hook({
    hook_event_name: "PostToolUse",
    tool_name: "Bash",
    tool_use_id: "c",
    tool_input: { command: "ls" },
  });
  await home.stop();
  const { ask } = await startUi(t, home);
  t.match(await until(async () => (await ask("state")).home.chain.last), { result: { valid: true, full: true } });
  await home.sql("UPDATE details SET body = replace(body, '\"ls\"', '\"id\"')");
  t.match(await until(async () => (await ask("state?check=1")).home.chain.last.result.flaw), { code: "details" });
});
