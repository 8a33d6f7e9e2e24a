import t from "tap";
import { recordingHome } from "../../../test-support/project.ts";
import { FIRST_PROMPT, workInShop } from "../../../test-support/shop.ts";

const home = await recordingHome(t);
const { project, session } = await workInShop(home);
const report = async (...words: string[]) => JSON.parse((await home.cli("report", "--json", ...words)).stdout);

t.test("it names sessions, files, commits and packages as git has them", async (t) => {
  const { latest_sessions: sessions, files, commits, packages } = await report();
  t.match(sessions, { length: 1, 0: { id: session.id, title: FIRST_PROMPT, calls: 12 } });
  t.strictSame(
    files.map(({ path }) => path.slice(project.root.length + 1)).sort(),
    project.sh("git add -A && git diff --cached --name-only HEAD~2").split("\n"),
  );
  t.strictSame(
    commits.latest.map(({ sha }) => sha),
    project.sh("git log -2 --format=%H").split("\n"),
  );
  t.strictSame(
    commits.latest.map((commit) => commit.after_failed_check?.command),
    [undefined, "./run-tests.sh"],
  );
  t.match(packages, { length: 1, 0: { manager: "npm", name: "currency.js@2.0.4" } });
  t.match(
    (await home.cli("report")).stdout,
    /Totals are a cent off.*5 files changed.*2 commits.*1 committed after a failed check.*1 package installed/s,
  );
});

t.test("a period has the work of the calls that began in it", async (t) => {
  const second = (await session.story()).turns[1]!.time;
  const summary = ({ sessions, files, commits, packages }) => [sessions, files.length, commits.total, packages.length];
  t.strictSame(summary(await report("--since", "1h", "--until", second)), [1, 2, 2, 0]);
  t.strictSame(summary(await report("--since", second)), [1, 3, 0, 1]);
});

t.test(
  "wherever the time is cut, a short and a long period have all the commits and changes between them",
  async (t) => {
    const starts = await home.sql("SELECT time FROM facts WHERE opens ORDER BY time");
    const shasOf = ({ commits }) => commits.latest.map(({ sha }) => sha);
    const pathsOf = ({ files }) => files.map(({ path }) => path);
    const all = await report();
    for (const at of [2, 5, 10]) {
      const cut = new Date(starts[at].time).toISOString();
      const [early, late] = await Promise.all([report("--since", "1h", "--until", cut), report("--since", cut)]);
      t.strictSame([...shasOf(late), ...shasOf(early)], shasOf(all));
      t.has(new Set([...pathsOf(early), ...pathsOf(late)]), new Set(pathsOf(all)));
    }
  },
);

t.test("once details are erased, it does not say that nothing changed", async (t) => {
  await home.cli("forget", "--session", session.id);
  const { stdout } = await home.cli("report");
  t.match(stdout, /\(not kept\).*At least 1 file changed/s);
  t.notMatch(stdout, /Totals|tax|currency/);
});
