// The views count and search in SQL. Here the same is worked out from folded calls, on chains of random receipts.
import { join } from "node:path";
import fc from "fast-check";
import t from "tap";
import { issue } from "../../receipt/issue.ts";
import type { Database } from "../database.ts";
import { openStore } from "../open.ts";
import { callsAt, callsOf } from "../views/calls.ts";
import { changedFiles, countByTool, countCalls } from "../views/counts.ts";
import type { Call } from "../views/fold.ts";
import { egressOf, notableOf, warningsOf } from "../views/judged.ts";
import { sessionsWorkingIn } from "../views/scope.ts";
import { type Search, search } from "../views/search.ts";
import { summariesOf } from "../views/session-list.ts";
import { rowOf, Writer } from "../writer.ts";

const folder = t.testdir();
const signer = { publicKey: new Uint8Array(32), sign: () => new Uint8Array(64) };
let stores = 0;

/** Sequences lie far apart, so that a search crosses from one stretch into the next. */
async function withStoreOf(receipts: any[], use: (database: Database) => Promise<void>) {
  const path = join(folder, `${++stores}.db`);
  const writer = await Writer.open(path, 0o600);
  const calls = new Map<string, number>();
  const rows = receipts.map(({ details, runtime, ...draft }, at) => {
    const key = draft.callId === undefined ? `${at}` : `${draft.sessionId} ${draft.callId}`;
    const call = calls.get(key) ?? at * 8192 + 1;
    calls.set(key, call);
    const role = draft.status === "pending" && !runtime?.ending ? "start" : "end";
    const actions = [runtime?.tool_name === "Edit" ? "write" : "shell"];
    const place = {
      chainId: "c",
      issuerId: "i",
      sequence: at * 8192 + 1,
      previousHash: null,
      time: new Date(1000 + at).toISOString(),
    };
    const whole = { receiptId: "r", actionId: "a", actionType: "unknown", principal: "p", status: "success", ...draft };
    const issued = issue(
      { ...whole, runtime: { channel: "sdk", event: "call", tool_name: "Bash", role, call, actions, ...runtime } },
      place,
      signer,
    );
    return rowOf(issued, { details: JSON.stringify({ salt: "saltsalt", ...details }) }, undefined, {});
  });
  await writer.commit(rows, 0, { checkpoint: "", frontier: "" });
  const database = (await openStore(path))!;
  await use(database).finally(() => Promise.all([database.close(), writer.close()]));
}

const maybe = <Value>(...values: Value[]) => fc.constantFrom(undefined, ...values);

const someCall = fc.record({
  sessionId: fc.constantFrom("s1", "s2"),
  tool: fc.constantFrom("Bash", "Edit"),
  text: fc.constantFrom("red fish", "blue fish", "red hen"),
  egress: maybe(["network"], ["push", "push-force"]),
  hosts: maybe(["a.example"], ["a.example", "b.example"]),
  verdict: maybe(
    { decision: "pass", shadow: true },
    { decision: "ask", shadow: true, rule: "one" },
    { decision: "deny", shadow: false, rule: "two" },
  ),
  sightings: fc.array(
    fc.record({
      channel: fc.constantFrom("claude-code", "mcp", "transcript"),
      status: fc.constantFrom("pending", "pending", "success", "failure"),
      isUnobserved: fc.boolean(),
      place: fc.nat(100),
    }),
    { minLength: 1, maxLength: 4 },
  ),
});

/** The receipts of all calls are mixed, and both sessions use the same call ids. */
const someChain = fc.array(someCall, { minLength: 1, maxLength: 14 }).map((calls) =>
  calls
    .flatMap(({ sessionId, tool, text, egress, hosts, verdict, sightings }, at) =>
      sightings.map(({ channel, status, isUnobserved, place }) => ({
        place,
        sessionId,
        callId: `c${calls.slice(0, at).filter((other) => other.sessionId === sessionId).length}`,
        status,
        runtime: {
          channel,
          tool_name: tool,
          egress,
          ...(status === "pending" && (isUnobserved ? { ending: "unobserved" } : { verdict })),
        },
        details: { input: { file_path: `/${text}` }, hosts: egress && hosts },
      })),
    )
    .sort((one, other) => one.place - other.place),
);

async function foldedCalls(database: Database) {
  const calls: Call[] = [];
  for await (const page of callsOf(database, {})) calls.push(...page);
  return calls;
}

const isFailure = (call: Call) => call.status === "failure";
const isWarned = (call: Call) => call.verdict !== undefined && call.verdict.decision !== "pass";
const sequences = (calls: Call[]) => calls.map((call) => call.sequence).sort((one, other) => one - other);

t.test("counts are those of the folded calls, however many witnesses saw each", (t) =>
  fc.assert(
    fc.asyncProperty(someChain, fc.integer({ min: 1000, max: 1030 }), (receipts, middle) =>
      withStoreOf(receipts, async (database) => {
        const calls = await foldedCalls(database);
        const count = (...tests: ((call: Call) => unknown)[]) =>
          calls.filter((call) => tests.every((test) => test(call))).length;
        const unobserved = count((call) => call.ending);
        const [early, late] = [
          await countCalls(database, { until: middle }),
          await countCalls(database, { since: middle }),
        ];
        const egress = await egressOf(database, {});
        const isPush = (call: Call) => call.egress?.includes("push");
        const isToB = (call: Call) => call.hosts?.includes("b.example");
        const inS1 = (call: Call) => call.session_id === "s1";
        const summaries = await summariesOf(database, ["s1"]);
        const [summary = { calls: 0, failures: 0, warnings: 0, egress: 0 }] = summaries;
        t.strictSame(
          {
            all: await countCalls(database, {}),
            halves: [early.calls + late.calls, early.failures + late.failures],
            edits: (await countByTool(database, {})).find((row) => row.tool === "Edit")?.calls ?? 0,
            changes: (await changedFiles(database, {})).reduce((sum, file) => sum + file.changes, 0),
            egress: [egress.calls, egress.failures, egress.classes.find((row) => row.class === "push")?.calls ?? 0],
            toB: egress.hosts.find((row) => row.host === "b.example")?.calls ?? 0,
            enforced: (await warningsOf(database, {})).reduce((sum, row) => sum + row.enforced, 0),
            notable: sequences(await callsAt(database, await notableOf(database, {}, 100))),
            session: [
              summary.calls,
              summary.failures,
              summary.warnings,
              summary.egress,
              (await countCalls(database, { session: "s1" })).calls,
            ],
          },
          {
            all: { calls: calls.length, failures: count(isFailure), unobserved },
            halves: [calls.length, count(isFailure)],
            edits: count((call) => call.tool_name === "Edit"),
            changes: count(
              (call) =>
                call.tool_name === "Edit" &&
                receipts.some(
                  (it) =>
                    it.sessionId === call.session_id &&
                    it.callId === call.correlation_id &&
                    it.runtime.channel !== "mcp" &&
                    it.status === "success",
                ),
              (call) => call.status === "success",
            ),
            egress: [count((call) => call.egress), count((call) => call.egress, isFailure), count(isPush)],
            toB: count(isToB),
            enforced: count((call) => call.verdict?.shadow === false),
            notable: sequences(calls.filter((call) => isPush(call) || isWarned(call))),
            session: [
              count(inS1),
              count(inS1, isFailure),
              count(inS1, isWarned),
              count(inS1, (call) => call.egress),
              count(inS1),
            ],
          },
        );
      }),
    ),
    { seed: 5, numRuns: 40 },
  ),
);

async function found(database: Database, wanted: Search, pageSize = 100) {
  const all: number[] = [];
  for (;;) {
    const page = await search(
      [database, database],
      { ...wanted, before: all.at(-1) },
      pageSize,
      new AbortController().signal,
    );
    if (page.length === 0) return sequences(await callsAt(database, all));
    all.push(...page);
  }
}

t.test("a search finds each matching call once, on whichever receipts its marks are", (t) => {
  const everything = {
    words: ["red"],
    session: "s1",
    tool: "bash",
    egress: "push",
    host: "b.example",
    rule: "one",
    warned: true,
  };
  const someSearch = fc.tuple(
    fc.subarray(Object.entries(everything), { maxLength: 3 }),
    maybe("success", "failure", "pending"),
  );
  return fc.assert(
    fc.asyncProperty(someChain, fc.array(someSearch, { minLength: 6, maxLength: 6 }), (receipts, searches) =>
      withStoreOf(receipts, async (database) => {
        const calls = await foldedCalls(database);
        for (const [filters, status] of searches) {
          const has = (call: Call): any => ({
            words: JSON.stringify(call.input).includes("red"),
            session: call.session_id === "s1",
            tool: call.tool_name === "Bash",
            egress: call.egress?.includes("push"),
            host: call.hosts?.includes("b.example"),
            rule: call.verdict?.rule === "one",
            warned: isWarned(call),
          });
          const expected = calls.filter(
            (call) => filters.every(([name]) => has(call)[name]) && (status ?? call.status) === call.status,
          );
          t.strictSame(
            await found(database, { ...Object.fromEntries(filters), status } as Search, 3),
            sequences(expected),
          );
        }
      }),
    ),
    { seed: 5, numRuns: 25 },
  );
});

t.test("words are taken as typed, in any letter case, and only from what was recorded", (t) => {
  const commands = ['echo "100%" a_b', "ls *.ts [x]? C:\\dir", "cat ÜBER/日本語.txt 😀", "echo 100 axb"];
  const receipts = commands.map((command) => ({ details: { input: { command }, marks: { input: "fingerprint" } } }));
  return withStoreOf(
    [...receipts, { callId: "toolu_9", runtime: { tool_name: "WebFetch" }, details: { error: "Timed out" } }],
    async (database) => {
      const cases: [string[], number[]][] = [
        [['"100%"'], [0]],
        [["100%"], [0]],
        [["a_b"], [0]],
        [["100"], [0, 3]],
        [["AXB", "echo"], [3]],
        [["*.ts", "[x]?", "c:\\d"], [1]],
        [["*"], [1]],
        [["über/日本", "😀"], [2]],
        [["webfetch", "timed out"], [4]],
        [["toolu_9"], [4]],
        [["' OR 1=1 --"], []],
        ...["salt", "command", "fingerprint"].map((word): [string[], number[]] => [[word], []]),
      ];
      for (const [words, expected] of cases) {
        t.strictSame(
          await found(database, { words }),
          expected.map((at) => at * 8192 + 1),
          words.join(" "),
        );
      }
    },
  );
});

t.test("a project is a folder and what lies below it, and not its namesakes", (t) => {
  const receipts = ["/work/shop", "/work/shop/api", "/work/shop-2", "/work"].map((cwd) => ({
    sessionId: cwd,
    details: { cwd },
  }));
  return withStoreOf(receipts, async (database) => {
    t.strictSame((await sessionsWorkingIn(database, ["/work/shop"], {})).sort(), ["/work/shop", "/work/shop/api"]);
    t.equal((await sessionsWorkingIn(database, ["/"], {})).length, 4);
  });
});
