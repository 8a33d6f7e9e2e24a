import t from "tap";
import { barsOf, periodOf } from "../page/period.ts";
import { layOut, MOST_LANES } from "../session/layout.ts";

const callsOf = (...calls: object[]): any[] =>
  calls.map((call, at) => ({ sequence: at + 1, sequences: [at + 1], ...call }));
const taintedBy = (sequence: number) => ({ verdict: { taint: { sequence } } });
const outline = (calls: any[]) =>
  layOut(calls, new Set()).map((row) => ">".repeat(row.depth) + ("call" in row ? row.call.sequence : row.subagent.id));

t.test("subagents that run side by side are each shown whole, under the call that started them", async (t) => {
  const calls = callsOf(
    { subagent: "a" },
    { subagent: "b" },
    { agent_id: "b" },
    { agent_id: "a", subagent: "c" },
    { agent_id: "c" },
    { agent_id: "running" },
    { agent_id: "b" },
  );
  t.strictSame(outline(calls), ["1", ">a", ">4", ">>c", ">>5", "2", ">b", ">3", ">7", ">running", ">6"]);
});

t.test("no call is lost where subagents claim to have started each other", async (t) => {
  t.strictSame(outline(callsOf({ agent_id: "a", subagent: "b" }, { agent_id: "b", subagent: "a" })), [
    ">a",
    ">1",
    ">>b",
    ">>2",
  ]);
});

t.test("lines that overlap take different lanes, of which there are only so many", async (t) => {
  const strokes = (calls: any[]) =>
    layOut(calls, new Set()).map((row) => Array.from(row.strokes, (it) => it?.stroke ?? "").join());
  t.strictSame(strokes(callsOf({}, {}, taintedBy(1), taintedBy(1), taintedBy(2), taintedBy(99))), [
    "top-end",
    "pass,top-end",
    "touch,pass",
    "bottom-end,pass",
    ",bottom-end",
    "",
  ]);
  const sources = [1, 2, 3, 4, 5, 6];
  const crowded = layOut(callsOf(...sources.map(() => ({})), ...sources.map(taintedBy)), new Set());
  t.equal(Math.max(...crowded.map((row) => row.strokes.length)), MOST_LANES);
});

t.test("bars cover a period exactly, and keep to local midnight across summer time", async (t) => {
  process.env.TZ = "Europe/Berlin";
  const [since, until] = ["2026-03-01T10:17:00Z", "2026-04-20T08:00:00Z"];
  const bars = barsOf(periodOf({ since, until }, "all"), { first: 0, last: 0 });
  t.strictSame([bars[0]!.since, bars.at(-1)!.until], [Date.parse(since), Date.parse(until)]);
  t.ok(bars.slice(1).every((bar, at) => bar.since === bars[at]!.until && new Date(bar.since).getHours() === 0));
  for (const first of [Date.now(), Date.now() - 3e9, 0]) {
    const all = barsOf(periodOf({ period: "all" }, "24h"), { first, last: Date.now() });
    t.ok(all[0]!.since === first && all.at(-1)!.until > Date.now() - 1000 && all.length <= 62);
  }
});
