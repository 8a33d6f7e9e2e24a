// With the index, a search passes over most calls unread. Here that is held against reading them all.
import t from "tap";
import type { Database } from "../../../store/database.ts";
import { callsOf } from "../../../store/views/calls.ts";
import type { Call } from "../../../store/views/fold.ts";
import { pathsNamedBy } from "../../commands/index.ts";
import { tableRow } from "../../report/index.ts";
import { find, type Search, wordsIn } from "../index.ts";
import { queryForText } from "../query.ts";
import { scanFor } from "../scan.ts";
import { matchesText } from "./model.ts";
import { sequenceAt, withStoreOf } from "./random-chains.ts";

const folder = t.testdir();
const cwd = "/home/dev/shop";
const ran = (command: string) => ({
  details: { cwd, input: { command, description: "Check the work" }, permission_mode: "default" },
});
const used = (tool_name: string, kind: string, details: object) => ({
  runtime: { tool_name, actions: [kind] },
  details: { cwd, ...details },
});
const changed = (path: string, status = "modified") => ({ path, status, after: { id: "feed", mode: "100644" } });
const looked = (workspace: object, changes: object[] = [], commits: object[] = []) => ({
  runtime: { channel: "workspace", event: "workspace", role: "other", workspace },
  details: { cwd, workspace: { root: cwd, branch: "topic", head: "c0ffee", tree: "decade", changes, commits } },
});
const calls = [sequenceAt(1), sequenceAt(2)];

const RECEIPTS = [
  ...[
    "cd src && cat tax.js",
    "cd .. && cat notes/a.txt ../guest/b.txt",
    "cd; ls .ssh",
    "cat ~/bin/run $HOME/.profile $PWD/lib/x.js",
    'D=docs/api; cat $D/index.md "$D"/two.md',
    "for f in one two; do cat data/$f; done",
    "cp src/{a.js,b.js} ./out//deep/",
    "cp lib/vat.{js,bak} {old,new}-notes.md .",
    "git -C vendor/lib add main.c\ncat\tlast.c",
    "cd / && cat etc/hosts",
    "cat /srv/dev/shop/x /home/dev/shop-2/y",
    "env -C one cat a; sudo --chdir=two cat b",
    "pushd three; cat c",
    `cat "four"/d 'five'//e six/./f`,
    "echo seven | xargs -I% cat %/g",
    "find eight -name h | xargs wc",
    "cat `echo nine`/i",
    "wc ten/* '(x)'",
    "grep -r needle haystack --include=*.c",
    "find src -name '*.ts' | xargs wc",
    "ls 'my notes/a b.txt' Über/日本語.txt >log/out",
    'grep -c "100%" a_b C:\\dir \u200b\u001b[0m',
  ].map(ran),
  used("Read", "read", { actions: [{ kind: "read", path: `${cwd}/src/cart.js` }], input: { limit: 4711 } }),
  used("shell", "shell", { actions: [{ kind: "shell", cwd: "api/v2", command: "cat routes.js" }] }),
  used("apply_patch", "write", { actions: ["p.js", "q.js"].map((path) => ({ kind: "write", effect: "edit", path })) }),
  used("mcp__cluster__get", "mcp", { input: { kind: "Pod", cwd: "here", labels: { app: ["web"] }, limit: 5 } }),
  { runtime: { event: "began", role: "session-start" }, details: { context: { source: "startup" } } },
  { callId: "half-erased", status: "pending", details: null },
  { callId: "half-erased", ...ran("cat kept/ending.txt") },
  { ...ran("make"), status: "pending", runtime: { verdict: { decision: "ask", rule: "risky", shadow: true } } },
  { ...ran("push"), status: "failure", runtime: { cause: "denied", egress: ["push", "push-force"], secrets: 3 } },
  { ...ran("lint"), runtime: { verdict: { decision: "pass", taint: { sequence: 77 } } } },
  { ...ran("look"), runtime: { agent_id: "a81f", agent_type: "Explore" } },
  { ...ran("plan"), runtime: { agent_id: "b92e" } },
  looked({ calls: calls.slice(0, 1), files: 1 }, [changed("src/vat.js")]),
  looked(
    { calls, files: 27, commits: 2 },
    [changed("r.js"), changed("s.js", "added")],
    [
      { sha: "0123abcd9999", subject: "Fix it" },
      { sha: "4567abcd9999", subject: "Again" },
    ],
  ),
  looked({ calls, files: 1 }, [changed("u.js")]),
  looked({ calls, files: 1 }, [changed("my notes/[v].js")]),
  looked({ calls, files: 1, commits: 1 }, [changed("w.js")], [{ sha: "89ababcd9999", subject: "Both" }]),
  looked({ calls: [], files: 1 }, [changed("t.js", "deleted")]),
  looked({ calls: [], check: calls[1] }),
  looked({ calls: [] }),
  { ...looked({ calls, files: 1, commits: 31 }), details: {} },
  // So that all of those above are indexed.
  ...Array(5).fill({ runtime: { event: "idle", role: "other" } }),
];

function withCalls(use: (database: Database, calls: Call[]) => Promise<void>) {
  return withStoreOf(folder, RECEIPTS, async (database) => {
    const all: Call[] = [];
    for await (const page of callsOf(database, {})) all.push(...page);
    await use(database, all.reverse());
  });
}

async function differences(database: Database, all: Call[], searches: Search[]) {
  const wrong = [];
  for (const search of searches) {
    const due = all.filter((call) => matchesText(call, search)).map((call) => call.sequence);
    const found = await find(database, search);
    if (found.join() !== due.join()) wrong.push({ search, found, due });
  }
  return wrong;
}

t.test("every stretch of every path that a call names finds just the calls that name it", (t) =>
  withCalls(async (database, all) => {
    const paths = all.flatMap(pathsNamedBy).flatMap((path) => {
      const parts = path.split("/");
      return parts.flatMap((_, from) => parts.map((_, to) => parts.slice(from, to + 1).join("/")));
    });
    const searches = [...new Set(paths)].filter(Boolean).map((path) => ({ path }));
    t.ok(searches.length > 200);
    t.strictSame(await differences(database, all, searches), []);
  }),
);

t.test("what a list says of a call finds it: word by word, and as a phrase", (t) =>
  withCalls(async (database, all) => {
    const [missed, searches]: [string[], Search[]] = [[], []];
    for (const call of all) {
      const cells = tableRow(call).trim().split(/ {2,}/).slice(2);
      for (const words of [wordsIn(cells.join(" ")), cells]) {
        if (!(await find(database, { words })).includes(call.sequence)) missed.push(words.join(" "));
        searches.push(...words.map((word) => ({ words: [word] })));
      }
    }
    t.strictSame(missed, []);
    const parts = ["kind", "cwd", "at.js,", "4711", "%", "_", '"', "\\", "{", "[", ":", "ÜBER", "\\u200b", "all"];
    parts.push("vat.js by", "at.js, by call 1", "VAT.JS;", "modified src/vat.js,", "or", `1 or ${calls[1]}`, "u.js,");
    t.strictSame(await differences(database, all, [...searches, ...parts.map((word) => ({ words: [word] }))]), []);
  }),
);

t.test("no call is read for what is common in the stored text, and is no match", (t) =>
  withCalls(async (database) => {
    const words = ["salt", "default", "permission", "description", "100644", "c0ffee", "call by", "{}", "invalid"];
    words.push("modified by", "or call");
    const paths = ["/home/dev/src", "/src", "shop/shop", "cat", "work", "js", "topic", "haystack/needle"];
    const read: Search[] = [];
    const isIndexed = (sequence: number) => sequence < sequenceAt(RECEIPTS.length - 5);
    for (const search of [...words.map((word) => ({ words: [word] })), ...paths.map((path) => ({ path }))])
      for await (const batch of scanFor(database, {}, queryForText(search)))
        if (batch.some(isIndexed)) read.push(search);
    t.strictSame(read, []);
  }),
);
