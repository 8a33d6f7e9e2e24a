import t from "tap";
import { until } from "../../../test-support/home.ts";
import { exported, exporting, statusOf } from "./support.ts";

/** An `ExportTraceServiceResponse`, for numbers and texts that are short. */
const partialSuccess = (rejected: number, message: string) =>
  Buffer.from([0x0a, message.length + 4, 0x08, rejected, 0x12, message.length, ...Buffer.from(message)]);

t.jobs = 3;

t.test("what a collector refuses is counted, is not sent again, and holds up nothing", async (t) => {
  const { collector, home, record } = await exporting(t);
  const replies: [string, number, Buffer | string, number][] = [
    ["partly", 200, partialSuccess(1, "too old"), 1],
    ["warned", 200, partialSuccess(0, "mind this"), 1],
    ["no-protobuf", 202, "<html>", 1],
    ["unprocessable", 422, "", 2],
    ["broken", 500, "", 3],
  ];
  const seen: string[] = [];
  for (const [callId, status, body, refusedSpans] of replies) {
    collector.answer = (response, callIds) => seen.push(...callIds) && response.writeHead(status).end(body);
    await record(callId);
    const lastRefusal = status < 300 ? "too old" : `status ${status}`;
    t.match(await exported(home), { refusedSpans, lastRefusal, undelivered: 0 }, callId);
  }
  t.same(
    seen,
    replies.map(([callId]) => callId),
  );
  t.notMatch(home.log, /too old/, "the collector's words stay out of the log");
});

t.test("a request that is too large is split, so that only a span that is too large alone is lost", async (t) => {
  const { collector, home, record } = await exporting(t);
  const taken: string[] = [];
  collector.answer = (response, callIds) => {
    const fits = callIds.length <= 2 && !callIds.includes("huge");
    if (fits) taken.push(...callIds);
    response.writeHead(fits ? 200 : 413).end();
  };
  await record("a", "b", "huge", "c", "d", "e");
  t.match(await exported(home), { refusedSpans: 1 });
  t.same(taken, ["a", "b", "c", "d", "e"]);
});

for (const [status, form] of [
  [429, () => "2"],
  [503, (time: number) => new Date(time + 1000).toUTCString()],
] as const) {
  t.test(`after status ${status} nothing is sent before Retry-After is over, however much is recorded`, async (t) => {
    const { collector, home, record } = await exporting(t);
    let notBefore = 0;
    const early: string[] = [];
    collector.answer = (response, callIds) => {
      if (notBefore === 0) {
        notBefore = Date.now() + 2000;
        return response.writeHead(status, { "Retry-After": form(notBefore) }).end();
      }
      if (Date.now() < notBefore - 20) early.push(...callIds);
      return response.end();
    };
    await record("first");
    t.match(await until(async () => (await statusOf(home)).opentelemetryProblem), `status ${status}`);
    await record("second");
    t.match(await exported(home), { refusedSpans: 0 });
    t.same([early, collector.requests.length], [[], 2]);
  });
}
