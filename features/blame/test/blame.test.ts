import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import t from "tap";
import { History } from "../../../bench/history.ts";
import { repetitive } from "../../../bench/history-edits.ts";
import { Score } from "../../../bench/history-score.ts";
import { jsonLines } from "../../../test-support/home.ts";
import { aMomentLater, Project, recordingHome } from "../../../test-support/project.ts";
import { needsShared, shared } from "../../../test-support/shared.ts";

const home = await recordingHome(t);
const numbered = (name: string, count = 8) =>
  Array.from({ length: count }, (_, at) => `const ${name}${at} = f(${at});\n`).join("");

/** A letter for each line: `.` for no agent's, and otherwise `a`, `b` and so on by the order of the calls. */
async function authorsOf(project: Project, path: string) {
  const { stdout, stderr } = await project.cli("blame", path, "--json");
  const calls = jsonLines(stdout).map(({ sequence }) => sequence);
  const order = [...new Set(calls.filter(Boolean))].sort((one, other) => one - other);
  return stderr || calls.map((call) => "abcdef"[order.indexOf(call)] ?? ".").join("");
}

const project = Project.with(home, { "a.js": numbered("old"), "other.js": "x\n" });
project.sh("git checkout -qb work; git config blame.ignoreRevsFile absent");
const session = await project.session("Add the total");
await session.write(
  "a.js",
  project.read("a.js").replace("const old4", "function total() {\n  return sum(prices);\n\n}\n$&"),
);
await session.bash("echo 'export { total };' >> a.js; git commit -qam Total");
await session.end();
const EXPECTED = "....aaaa....b";

t.test("each line has its call and prompt, beside git's commit", async (t) => {
  const [first] = (await session.story()).turns[0]!.calls;
  const lines = jsonLines((await project.cli("blame", "a.js", "--json")).stdout);
  t.has(lines[0], { line: 1, session_id: null, sequence: null, commit: project.sh("git rev-parse main") });
  t.has(lines[4], { line: 5, session_id: session.id, sequence: first!.sequence, agent: "claude-code" });
  t.equal(await authorsOf(project, "a.js"), EXPECTED);
  const { stdout } = await project.cli("blame", "a.js");
  t.match(
    stdout,
    new RegExp(`^\\w{8}  Dev  \\d{4}-\\d\\d-\\d\\d  claude-code ${first!.sequence} +5  function total`, "m"),
  );
  t.match(stdout, new RegExp(`^${first!.sequence} .* Write +session .* Add the total$`, "m"));
  t.match(await project.cli("blame", "none.js"), { code: 2, stderr: "none.js does not exist" });
  t.match(await project.cli("blame", "../.gitconfig"), { code: 2, stderr: "not in a git repository" });
});

t.test("--agent-trace is valid against the format's schema", needsShared("agent-trace"), async (t) => {
  const trace = JSON.parse((await project.cli("blame", "a.js", "--agent-trace")).stdout);
  const ajv = formats.default(new Ajv2020());
  t.ok(
    ajv.validate(JSON.parse(readFileSync(shared("agent-trace/trace-record.schema.json"), "utf8")), trace),
    ajv.errorsText(),
  );
  t.equal(trace.vcs.revision, project.sh("git rev-parse HEAD"));
  t.strictSame(trace.files[0].conversations[0].ranges, [
    { start_line: 5, end_line: 8 },
    { start_line: 13, end_line: 13 },
  ]);
});

t.test("it survives git's rewrites, a new name, new indentation and a clone", async (t) => {
  project.sh(`git commit -q --amend -m Amended; git checkout -q main; sed -i '1i // mine' a.js; git commit -qam Mine
    git checkout -q work; git rebase -q main; git checkout -qb picked main; git cherry-pick work
    git mv a.js b.js; sed -i 's/^ */\\t/; s/$/\\r/' b.js; git commit -qam Move
    git checkout -q --orphan squashed; git commit -qm Squashed; git clone -q . ../clone`);
  t.equal(await authorsOf(project, "b.js"), `.${EXPECTED}`);
  t.equal(await authorsOf(project, "../clone/b.js"), `.${EXPECTED}`);
  project.sh("sed -i 's/sum(prices)/sum(costs)/; 1a export { total };' b.js");
  t.equal(await authorsOf(project, "b.js"), "......a..a....b", "a line that a person changes or copies is theirs");

  const stranger = Project.with(home, { "a.js": project.sh("git show work:a.js") });
  t.notMatch(await authorsOf(stranger, "a.js"), /[a-z]/, "the same file in another project is not the agent's");
});

t.test("what an agent only moves, indents or checks out stays its author's", async (t) => {
  const project = Project.with(home, { "a.js": numbered("one") + numbered("two", 4) });
  project.sh(
    "git checkout -qb theirs; echo 'by a colleague' > theirs.js; git add .; git commit -qm Theirs; git checkout -q main",
  );
  await aMomentLater();
  const session = await project.session();
  await session.write("a.js", project.read("a.js") + numbered("own", 3));
  await session.write("a.js", `if (x) {\n${project.read("a.js").replace(/^/gm, "  ")}}\n`);
  await session.bash("sed -n 10,16p a.js > split.js; sed -i 10,16d a.js; git add .; git commit -qm Split");
  await session.bash("git merge -q --no-edit theirs");
  t.match(await authorsOf(project, "a.js"), /^a\.{8}/);
  t.equal(await authorsOf(project, "split.js"), "....aaa");
  t.equal(await authorsOf(project, "theirs.js"), ".");
  await session.end();
});

t.test("what an agent takes away and puts back stays its author's", async (t) => {
  const project = Project.with(home, { "a.js": numbered("old", 4) });
  await aMomentLater();
  const session = await project.session();
  await session.write("a.js", project.read("a.js") + numbered("own", 2));
  for (const [away, back] of [
    ["sed -i 's/f(1)/g(1)/' a.js", "sed -i 's/g(1)/f(1)/' a.js"],
    ["cp a.js ../backup; echo broken > a.js", "cp ../backup a.js"],
    ["mv a.js ../backup", "mv ../backup a.js"],
    ["git stash", "git stash pop"],
  ] as const) {
    await session.bash(away);
    await session.bash(back);
    t.equal(await authorsOf(project, "a.js"), "....aa", back);
  }
  await session.end();
});

t.test("in a seeded history it is right", async (t) => {
  const [history, score] = [new History(home, mkdtempSync(join(home.folder, "history-")), 7, repetitive), new Score()];
  await history.play(8);
  await score.add(history, home.paths);
  t.ok(score.lines - score.persons > 50 && history.rewrites.size > 2, "the history has enough in it");
  t.ok(score.right / score.lines >= 0.97, `${score.right} of ${score.lines}`);
  t.ok(score.givenAway / score.persons <= 0.015, `${score.givenAway} of ${score.persons}`);
});

t.test("it outlives the content and the daemon, but not forgetting", async (t) => {
  project.sh("git checkout -qf work");
  home.configure("[content]\nretention_days = 0.000001\n");
  await home.stop();
  await home.start();
  await home.stop();
  t.match((await project.cli("blame", "a.js")).stdout, "(its prompt is not kept)");
  t.equal(await authorsOf(project, "a.js"), `.${EXPECTED}`);

  const [first] = (await session.story()).turns[0]!.calls;
  const { marks } = (await home.entries()).find(
    ({ runtime }) => runtime.workspace?.calls[0] === first!.sequence,
  )!.details;
  const { path, samples, hunks } = marks.lines[0];
  await home.cli("forget", `${first!.sequence}`);
  t.equal(await authorsOf(project, "a.js"), ".............a");
  for (const prints of [path + samples, hunks[0]]) t.notOk(home.everything().includes(prints));
  t.match(await home.verify("--full"), { valid: true });
  await home.sql("DELETE FROM file_keys WHERE sequence = (SELECT max(sequence) FROM file_keys)");
  t.match(await home.cli("verify", "--full"), { code: 1, stdout: "file_keys" });
});
