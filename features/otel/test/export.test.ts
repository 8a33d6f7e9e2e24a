import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { opentelemetrySchema } from "../../../daemon/config/destinations.ts";
import { needsOpenssl, selfSigned } from "../../../test-support/certificates.ts";
import { Home, until } from "../../../test-support/home.ts";
import { LOG_LOADING, loadedSources } from "../../../test-support/loaded.ts";
import { bash, collect, exported, statusOf } from "./support.ts";

t.jobs = 2;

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
  home.env.NODE_DEBUG = LOG_LOADING;
  await home.start();
  await home.stop();
  t.notMatch(loadedSources(home.log), /@opentelemetry|@nats-io/);
  home.configure(`[opentelemetry]\nendpoint = "${(await collect(t)).url}"`);
  await home.start();
  await exported(home);
  await home.stop();
  t.match(loadedSources(home.log), /@opentelemetry/);
});
