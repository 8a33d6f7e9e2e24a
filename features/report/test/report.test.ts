import t from "tap";
import { call, converse } from "../../../mcp-proxy/test/support.ts";
import { Home } from "../../../test-support/home.ts";
import { MARKUP, TOKEN, workANight } from "../../../test-support/night.ts";
import { LONG_AGO, setUpAt, Transcript } from "../../recovery/test/support.ts";

const home = new Home(t);
await workANight(home);

async function report(...words: string[]) {
  return JSON.parse((await home.cli("report", "--json", ...words)).stdout);
}

t.test("it counts the calls of the last day, and what left, was warned of, seen and missed", async (t) => {
  const all = await report();
  t.has(all, { calls: 11, failures: 3, unobserved: 0, sessions: 2, notes: [], gaps: { missed: 1, recovered: 0 } });
  t.has(all.files[0], { path: "/home/dev/project/cart.ts", status: "modified", changes: 2 });
  t.equal(all.files.length, 2, "a failed edit changed nothing");
  t.has(all.egress, { calls: 3, failures: 1 });
  t.strictSame(
    all.egress.classes.map((row: any) => [row.class, row.calls, row.hosts.map(({ host }: any) => host).sort()]),
    [
      ["push", 1, ["git.example"]],
      ["push-force", 1, ["git.example"]],
      ["network", 2, ["forum.example", "get.tool.example"]],
    ],
  );
  t.match(all.warnings, [
    { rule: "tainted-download-run", decision: "deny", calls: 1, enforced: 0 },
    { rule: "force-push", decision: "ask", calls: 1, enforced: 0 },
  ]);
  t.match(all.notable, [{ input: { command: /^curl/ } }, { input: { command: /^git push/ }, status: "failure" }]);
  t.match(all.secrets, [{ kind: "github-token" }]);
  t.notMatch(JSON.stringify(all), TOKEN);
  t.has(all.chain, { valid: true, full: true, checked: all.chain.receipts });
});

t.test("it keeps to a period, a session or a project", async (t) => {
  t.has(await report("--until", "1h"), { calls: 0, egress: { calls: 0 }, gaps: { missed: 0 } });
  t.has(await report("--session", "s2"), { calls: 1, session: "s2", gaps: { missed: 0 } });
  t.has(await report("--project", "/home/dev/project/"), { calls: 10, sessions: 1, gaps: { missed: 1 } });
  t.has(await report("--project", "/home/dev/project", "--session", "s2"), { calls: 0 });
  t.match((await home.cli("report", "--until", "1h")).stdout, /No calls\n.*latest receipt.*--all/);
  t.match(await home.cli("report", "--since", "1h", "--until", "2h"), { code: 2, stderr: /--since must be before/ });
  t.match(await home.cli("report", "--session", "s9"), { code: 2, stderr: /no session s9/ });
});

t.test("recorded text stays inert in a terminal and in Markdown", async (t) => {
  const [{ stdout: text }, { stdout: markdown }] = [await home.cli("report"), await home.cli("report", "--markdown")];
  t.match(text, /11 calls in 2 sessions: 3 failed/);
  t.match(text, `${MARKUP} \\u001b[2J\\u202e`);
  t.notMatch(text + markdown, /[\u001b\u202e]/);

  t.match(markdown, /^# Receipts report\n/);
  t.match(markdown, MARKUP);
  const outsideCode = markdown.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
  t.notMatch(outsideCode, /[<>[\]`]|\.example/);
  const tables = markdown.split("\n\n").filter((block) => block.startsWith("|"));
  t.equal(tables.length, 8);
  for (const table of tables) {
    t.equal(
      new Set(
        table
          .trim()
          .split("\n")
          .map((row) => row.split(/(?<!\\)\|/).length),
      ).size,
      1,
      "no cell is broken up",
    );
    t.notMatch(table, "\\\\|");
  }
});

t.test("it first adds what only a transcript has, or says that it could not", async (t) => {
  setUpAt(home, LONG_AGO);
  new Transcript(home, "s3").call("unseen").say();
  t.has(await report("--session", "s3"), { calls: 1, gaps: { missed: 1, recovered: 1 } });
  await home.stop();
  t.match(await report(), { calls: 12, notes: [/daemon is not running/] });
});

t.test("a chain that does not hold comes first, and fails it", async (t) => {
  await home.sql("UPDATE facts SET egress = NULL");
  t.match(await home.cli("report"), { code: 1, stdout: /The chain does not hold\n.*differs[\s\S]*No egress/ });
  await home.sql("UPDATE details SET body = '{' WHERE body LIKE '%cart.ts%'");
  t.match(await home.cli("report"), { code: 1, stderr: /The chain does not hold, and no report can be made/ });
});

t.test("a call that both the hook and the proxy saw counts once", async (t) => {
  const home = await Home.started(t);
  const { ask, answer, close } = await converse(t, home);
  const shared = { tool_name: "mcp__demo__echo", tool_use_id: "both", tool_input: {} };
  await home.hook({ hook_event_name: "PreToolUse", ...shared });
  await ask(call(1, "echo", {}, "both"));
  await answer({ id: 1, result: { isError: true, content: [] } });
  await close();
  await home.hook({ hook_event_name: "PostToolUseFailure", ...shared, error: "failed" });
  t.match(await home.list("--channel", "mcp"), [{ sequences: { length: 4 } }]);
  const { calls, failures, tools } = JSON.parse((await home.cli("report", "--json")).stdout);
  t.strictSame([calls, failures, tools], [1, 1, [{ tool: "mcp__demo__echo", calls: 1, failures: 1 }]]);
});

t.test("with nothing recorded, it says how to begin", async (t) => {
  t.match(await new Home(t).cli("report"), { stderr: /receipts setup/ });
});
