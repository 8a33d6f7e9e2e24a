// Views count and search in SQL. Here that is held against `matches`, which says the same of one folded call.
import fc from "fast-check";
import t from "tap";
import type { Database } from "../../../store/database.ts";
import { callsAt, callsOf, type Place, placeOf } from "../../../store/views/calls.ts";
import { count, countBetween } from "../../../store/views/figures.ts";
import { type Filter, UNKNOWN } from "../../../store/views/filter.ts";
import { activityOf, type EgressCounts, egressOf, gapsOf, warningsOf } from "../../../store/views/findings.ts";
import type { Call } from "../../../store/views/fold.ts";
import { secretsOf } from "../../../store/views/secrets.ts";
import { countSessions, latestSessions, sessionsWorkingIn, summariesOf } from "../../../store/views/session-list.ts";
import { find, pathIn, type Search, wordsIn } from "../index.ts";
import { matches } from "./model.ts";
import { maybe, sequenceAt, someChain, withStoreOf } from "./random-chains.ts";

const folder = t.testdir();

async function foldedCalls(database: Database) {
  const calls: Call[] = [];
  for await (const page of callsOf(database, {})) calls.push(...page);
  return calls;
}

/** Goes through the list page by page, as a reader would. */
async function listOf(database: Database, search: Search, limit = 100) {
  const all: number[] = [];
  for (let below: Place | undefined; ; ) {
    const page = await find(database, search, { limit, below });
    all.push(...page);
    if (page.length < limit) return all;
    below = placeOf((await callsAt(database, page)).at(-1)!);
  }
}

/** Each figure that a view shows, and what its link adds to the view's filter. */
async function figuresOf(database: Database, scope: Filter): Promise<[number, Filter][]> {
  const outcomes = (row: { calls: number; failures: number }, link: Filter): [number, Filter][] => [
    [row.calls, link],
    [row.failures, { ...link, status: "failure" }],
  ];
  const byHost = (counts: EgressCounts, link: Filter) => [
    ...outcomes(counts, link),
    ...counts.hosts.flatMap((row) => outcomes(row, { ...link, host: row.host ?? UNKNOWN })),
  ];
  const [activity, egress, warnings, gaps, { secrets, erased }] = await Promise.all([
    activityOf(database, scope),
    egressOf(database, scope),
    warningsOf(database, scope),
    gapsOf(database, scope),
    secretsOf(database, scope),
  ]);
  const edges = [scope.since ?? 0, 1005, 1006, scope.until ?? 2000];
  const bars = await countBetween(database, { ...scope, calls: true }, edges);
  const sessions = await summariesOf(database, ["s1", "s2"]);
  const whole = (session: string): Filter => ({ since: undefined, until: undefined, agent: undefined, session });
  return [
    ...outcomes(activity, { calls: true }),
    ...activity.tools.flatMap((row) => outcomes(row, { calls: true, tool: row.tool })),
    ...activity.agents.flatMap((row) => outcomes(row, { calls: true, agent: row.agent })),
    [await count(database, { ...scope, status: "unobserved" }), { status: "unobserved" }],
    ...bars.map((calls, at): [number, Filter] => [calls, { calls: true, since: edges[at], until: edges[at + 1] }]),
    ...byHost(egress, { egress: "any" }),
    ...egress.classes.flatMap((row) => byHost(row, { egress: row.class })),
    [warnings.reduce((sum, row) => sum + row.calls, 0), { warned: true }],
    ...warnings.flatMap(({ rule, decision, calls, enforced }): [number, Filter][] => [
      [calls, { rule, decision }],
      [enforced, { rule, decision, enforced: true }],
    ]),
    ...[{ ...gaps, cause: undefined }, ...gaps.causes].flatMap(({ cause, missed, recovered }): [number, Filter][] => [
      [missed, { cause, gap: "any" }],
      [recovered, { cause, gap: "recovered" }],
    ]),
    ...secrets.map((row): [number, Filter] => [row.calls, { secret: row.fingerprint }]),
    [erased, { secret: UNKNOWN }],
    ...sessions.flatMap((row): [number, Filter][] => [
      ...outcomes(row, { ...whole(row.id), calls: true }),
      [row.egress, { ...whole(row.id), egress: "any" }],
      [row.warnings, { ...whole(row.id), warned: true }],
    ]),
  ];
}

const someScope = fc.record({
  since: maybe(1003),
  until: maybe(1010),
  agent: maybe(undefined, "codex"),
  session: maybe(undefined, "s1"),
});

t.test(
  "every figure is the length of the list that it opens, and that list has the calls that it should",
  async (t) => {
    const kindsSeen = new Set<string>();
    await fc.assert(
      fc.asyncProperty(someChain, someScope, (receipts, scope) =>
        withStoreOf(folder, receipts, async (database) => {
          const calls = (await foldedCalls(database)).reverse();
          const secretsIn = ({ correlation_id: id, secrets }: Call): string[] => {
            const { details } = (receipts as any[]).find(({ callId }) => callId === id);
            return secrets ? (details?.marks.secrets.map((it: any) => it.fingerprint) ?? [UNKNOWN]) : [];
          };
          const [shown, expected]: unknown[][] = [[], []];
          for (const [figure, link] of await figuresOf(database, scope)) {
            const { secret, gap, ...rest } = { ...scope, ...link };
            const due = calls
              .filter((call) => matches(call, rest) && (!secret || secretsIn(call).includes(secret)))
              .filter((call) => !gap || (gap === "any" ? call.missed : call.recovered_by))
              .map((call) => call.sequence);
            shown!.push([link, figure, await listOf(database, { ...scope, ...link })]);
            expected!.push([link, due.length, due]);
            if (figure > 0) for (const entry of Object.entries(link)) kindsSeen.add(entry.join("="));
          }
          const worked = calls.filter((call) => matches(call, scope) && !call.missed).map((call) => call.session_id!);
          shown!.push(
            await countSessions(database, scope),
            await latestSessions(database, scope, 9).then((ids) => ids.sort()),
          );
          expected!.push(new Set(worked).size, [...new Set(worked)].sort());
          t.strictSame(shown, expected);
        }),
      ),
      { seed: 5, numRuns: 30 },
    );
    const rare = [
      "gap=recovered",
      `host=${UNKNOWN}`,
      `secret=${UNKNOWN}`,
      "secret=two",
      "enforced=true",
      "status=unobserved",
    ];
    t.strictSame(
      rare.filter((kind) => !kindsSeen.has(kind)),
      [],
      "the chains had every kind",
    );
  },
);

t.test("a search finds each matching call once, newest first, on whichever receipts it matches", (t) => {
  const everything = {
    words: ["RED"],
    path: "red/fish",
    session: "s1",
    tool: "bash",
    agent: "codex",
    channel: "mcp",
    egress: "push",
    host: "a.example",
    rule: "one",
    warned: true,
    since: 1004,
    until: 1009,
  };
  const someSearch = fc.tuple(
    fc.subarray(Object.entries(everything), { maxLength: 3 }),
    maybe(undefined, "success", "failure", "pending"),
    maybe(
      ["fish"],
      ["denied"],
      ["would", "ask:"],
      ["push-force"],
      ["s2"],
      ["timeout"],
      ["recovered"],
      ["2", "redacted"],
    ),
  );
  return fc.assert(
    fc.asyncProperty(someChain, fc.array(someSearch, { minLength: 8, maxLength: 8 }), (receipts, searches) =>
      withStoreOf(folder, receipts, async (database) => {
        const calls = (await foldedCalls(database)).reverse();
        const times = calls.map((call) => Date.parse(call.time));
        t.strictSame(
          times,
          times.toSorted((one, other) => other - one),
        );
        for (const [filters, status, words] of searches) {
          const search = { words, ...Object.fromEntries(filters), status } as Search;
          const expected = calls.filter((call) => matches(call, search)).map((call) => call.sequence);
          t.strictSame(await listOf(database, search, 3), expected, JSON.stringify(search));
        }
      }),
    ),
    { seed: 5, numRuns: 20 },
  );
});

/** Each case is what is asked for, and the places of the receipts that it finds. */
async function expectFinds(receipts: object[], searchOf: (typed: string) => Search, cases: [string, number[]][]) {
  const [found, expected]: unknown[][] = [[], []];
  // As the newest receipts, and then far enough back to be indexed.
  for (const later of [[], Array(5).fill({ runtime: { event: "-", role: "other" } })]) {
    await withStoreOf(folder, [...receipts, ...later], async (database) => {
      for (const [typed, places] of cases) {
        found!.push([typed.slice(0, 60), (await listOf(database, searchOf(typed))).reverse()]);
        expected!.push([typed.slice(0, 60), places.map(sequenceAt)]);
      }
    });
  }
  return [found, expected] as const;
}

const ran = (command: string, cwd?: string) => ({
  details: { input: { command }, cwd, marks: { input: "fingerprint" } },
});

t.test("words are taken as typed or as shown, in any letter case, and only from what was recorded", async (t) => {
  const long = `git commit -m "Fix it\n\nIt's done" && ${Array.from({ length: 4000 }, (_, at) => `step${at}`).join(" ")}`;
  const receipts = [
    ...['echo "100%" a_b', "ls *.ts [x]? C:\\dir", "cat ÜBER/日本語.txt 😀", "echo 100 axb"].map((command) =>
      ran(command),
    ),
    { callId: "toolu_9", runtime: { tool_name: "WebFetch" }, details: { error: "Timed out", permission_mode: "plan" } },
    { ...ran(long), sessionId: "3b2b564e-77", status: "failure", runtime: { egress: ["push"], cause: "denied" } },
    { runtime: { event: "typed", role: "prompt" }, content: { prompt: "Исправь налог" } },
  ];
  const cases: [string, number[]][] = [
    ['echo "100%" a_b', [0]],
    ["100%", [0]],
    ["a_b", [0]],
    ["100", [0, 3, 5]],
    ["AXB echo", [3]],
    ['"echo axb"', []],
    ["*.ts [x]? c:\\d", [1]],
    ["*", [1]],
    ["über/日本 😀", [2]],
    ['webfetch "timed out"', [4]],
    ["toolu_9", [4]],
    ...["3b2b564e", "push", "denied", long, "it\\n\\nIt's", "Fix it…step3999"].map((it): [string, number[]] => [
      it,
      [5],
    ]),
    ["исправь", [6]],
    ["þÿ", []],
    ...["' OR 1=1 --", "salt", "command", "fingerprint", "plan"].map((it): [string, number[]] => [it, []]),
  ];
  t.strictSame(...(await expectFinds(receipts, (typed) => ({ words: wordsIn(typed) }), cases)));
});

t.test("a path is found where a command or a tool touched it", async (t) => {
  const shop = "/home/dev/src/shop";
  const receipts = [
    ran("cd src && cat tax.js", shop),
    ran("sed -i s/a/b/ ./tax.js > ../out.log", `${shop}/src`),
    ran("cat lib/tax.js src/syntax.js; echo src/tax.js", shop),
    { runtime: { actions: ["write"] }, details: { cwd: shop, actions: [{ kind: "write", path: "src/tax.js" }] } },
    ran(`bash -c 'git show HEAD:src/tax.js' && python3 -c "open('my notes/a.txt'); open('b.txt')"`, shop),
    ran("ls ~/.ssh 'my notes/a b.txt'", shop),
  ];
  const cases: [string, number[]][] = [
    ["src/tax.js", [0, 1, 3, 4]],
    [`${shop}/src/tax.js`, [0, 1, 3, 4]],
    ["tax.js", [0, 1, 2, 3, 4]],
    ["src/", [0, 1, 2, 3, 4]],
    ["shop/out.log", [1]],
    ["b.txt", [4]],
    ["/home/dev/.ssh", [5]],
    ["my notes/a b.txt", [5]],
    ["ax.js", []],
  ];
  t.strictSame(...(await expectFinds(receipts, (typed) => ({ path: pathIn(typed) }), cases)));
});

t.test("a project is a folder and what lies below it, and not its namesakes", (t) => {
  const receipts = ["/work/shop", "/work/shop/api", "/work/shop-2", "/work"].map((cwd) => ({
    sessionId: cwd,
    details: { cwd },
  }));
  return withStoreOf(folder, receipts, async (database) => {
    t.strictSame((await sessionsWorkingIn(database, ["/work/shop"], {})).sort(), ["/work/shop", "/work/shop/api"]);
    t.equal((await sessionsWorkingIn(database, ["/"], {})).length, 4);
  });
});
