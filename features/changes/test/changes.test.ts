import { randomBytes } from "node:crypto";
import { join } from "node:path";
import t from "tap";
import { aMomentLater, Project, recordingHome } from "../../../test-support/project.ts";
import { changesOf, gapsOf, treeOf } from "./support.ts";

const home = await recordingHome(t);
const numbered = (name: string, count = 20) =>
  Array.from({ length: count }, (_, at) => `${name} line ${at}\n`).join("");

t.test("whatever tool made them, the changes are those that git sees", async (t) => {
  const files = { "a.txt": numbered("a"), "old.txt": numbered("old"), "gone.txt": "x\n", "src/m.txt": numbered("m") };
  const project = Project.with(home, { ...files, ".gitignore": "build/\n", "run.sh": "true" });
  project.write({ "notes.txt": "there before\n" });
  const session = await project.session("Tidy up");
  await session.write("new.txt", "new\n");
  await session.bash("sed -i 's/a line 3$/three/; s/a line 17/seventeen/' a.txt");
  await session.bash("cat > here.txt <<'EOF'\nno newline\nEOF\ntruncate -s -1 here.txt");
  await session.bash("mkdir -p gen build; for n in 1 2; do echo $n | tee gen/$n.txt > build/$n; done");
  await session.bash("rm gone.txt; chmod +x run.sh; ln -s a.txt link");
  await session.bash("git mv old.txt moved.txt; echo more >> moved.txt; mv src lib");
  await session.bash("ls; git status");
  await session.bash("git add -A -- . ':!notes.txt' && git commit -qm 'Tidy up'");
  await session.stop("All tidy.");

  const story = await session.story();
  const [turn] = story.turns;
  t.match(turn, { prompt: "Tidy up", reply: "All tidy.", calls: { length: 8 } });
  t.strictSame(changesOf(turn!), [
    "modified a.txt [1]",
    "added gen/1.txt [3]",
    "added gen/2.txt [3]",
    "deleted gone.txt [4]",
    "added here.txt [2]",
    "renamed lib/m.txt [5]",
    "added link [4]",
    "renamed moved.txt [5]",
    "added new.txt [0]",
    "modified run.sh [4]",
  ]);
  t.match(turn!.commits, [
    { sha: project.sh("git rev-parse HEAD"), subject: "Tidy up", calls: [turn!.calls[7]!.sequence] },
  ]);
  t.match(story.repositories, [{ root: project.root, branch: "main", tree: treeOf(project) }]);
  t.strictSame(gapsOf(story), []);

  const diff = await session.diff();
  const committed = project.sh("git rev-parse HEAD^{tree}");
  t.equal(project.sh("git reset -q --hard HEAD~ && git apply --index && git write-tree", diff), committed);
  const ofOne = (await project.cli("diff", `${turn!.calls[1]!.sequences.at(-1)}`)).stdout;
  const byGit = project
    .sh("git diff --cached a.txt")
    .replace(/^index .*\n/m, "")
    .replace(/(?<=^@@ .* @@).*/gm, "");
  t.equal(ofOne.replace(/^#.*\n/, "").trim(), byGit);
  t.match(
    (await project.cli("session", session.id)).stdout,
    /Prompt +Tidy up\n[^]*renamed +old.txt → moved.txt[^]*10 files changed, 1 commit\./,
  );
});

t.test("what a person changes is made by no call, even in the file that a call edits next", async (t) => {
  const project = Project.with(home, { "a.txt": numbered("a"), "b.txt": numbered("b"), "c.txt": "c\n" });
  const session = await project.session();
  await session.bash("echo agent >> a.txt");
  await session.stop();
  project.sh("echo between >> a.txt");
  await session.prompt("Go on");
  await session.bash("touch first");
  await session.stop();
  project.sh("echo meanwhile | tee -a b.txt >> c.txt; git commit -qm Mine c.txt; echo other > other.txt");
  await aMomentLater();
  await session.bash("sed -i 1d b.txt");
  await session.stop();
  project.sh("echo again >> b.txt");
  await aMomentLater();
  await session.write("b.txt", `${project.read("b.txt")}agent\n`);
  await session.bash("touch last");

  const [first, second] = (await session.story()).turns;
  t.strictSame(changesOf(first!), ["modified a.txt [0]"]);
  const mine = ["modified a.txt []", "modified b.txt []", "modified c.txt []", "added other.txt []"];
  t.strictSame(
    changesOf(second!).sort(),
    [...mine, "added first [0]", "modified b.txt [1,2]", "added last [3]"].sort(),
  );
  t.match(second!.commits, [{ subject: "Mine", calls: { length: 0 } }]);
  t.strictSame((await session.diff()).match(/^\+\w+/gm), ["+agent", "+agent"]);
});

t.test("calls that overlap are all named, in each of their sessions", async (t) => {
  const project = Project.with(home, { "a.txt": "a\n" });
  const [one, other] = [await project.session(), await project.session()];
  const endEdit = await one.begin("Edit", { file_path: join(project.root, "a.txt"), old_string: "a", new_string: "b" });
  const endOwn = await one.begin("Bash", { command: "./generate" });
  const endOther = await other.begin("Bash", { command: "./other" });
  // On a busy machine a hook returns before the look that it waits for is done. A reader waits for longer.
  await other.story();
  project.write({ "a.txt": "b\n", made: "by which?\n" });
  for (const end of [endOwn, endOther, endEdit]) await end();
  t.strictSame(changesOf((await one.story()).turns[0]!), ["modified a.txt [0,1,-1]", "added made [1,-1]"]);
  t.strictSame(changesOf((await other.story()).turns[0]!), ["modified a.txt [-1,-1,0]", "added made [-1,0]"]);

  await home.cli("forget", "--session", other.id);
  t.notMatch(home.everything(), "by which?", "the other session's copy is forgotten too");
  t.match((await one.story()).turns[0], { changes: { length: 0 }, hidden: { length: 2 } });
});

t.test("a check has its result, the tree that it ran on and the end of its output", async (t) => {
  const project = Project.with(home, {
    "test.sh": "seq 3000; echo state $(cat state); grep -q good state",
    state: "bad",
  });
  const session = await project.session();
  const bad = treeOf(project);
  await session.bash("sh test.sh");
  await session.bash("sh test.sh | tail -1");
  await session.bash("git commit -qm Anyway --allow-empty");
  await session.bash("echo good > state && sh test.sh");
  const good = treeOf(project);
  await session.bash("sh test.sh && echo later > state && git commit -qam Fixed");
  await session.bash("echo good > state && sh test.sh && echo again > state");
  await session.bash("echo unkept-$((6 * 7))");

  const { checks, commits, calls } = (await session.story()).turns[0]!;
  t.strictSame(
    checks.map(({ result, tree }) => [result, tree]),
    [
      ["failed", bad],
      ["unknown", bad],
      ["passed", good],
      ["passed", good],
      ["passed", undefined],
    ],
  );
  t.match(checks[0]!.output, /^…\[cut: \d+ characters in all\]…[^]*\n3000\nstate bad$/);
  t.strictSame(
    commits.map((commit) => commit.after_failed_check),
    [calls[0]!.sequence, undefined],
  );
  t.notMatch(home.everything(), "unkept-42");
});

t.test("no secret of a diff or a check reaches the home, and forgetting leaves none of a call's changes", async (t) => {
  const [token, password, plain] = [`ghp_${randomBytes(18).toString("hex")}`, "correct-horse-9", "plainly-unlabelled"];
  const project = Project.with(home, { "test.sh": "cat config.js", ".gitignore": "ignored\n" });
  const session = await project.session();
  project.write({ "../source": plain, "../token": token });
  await session.bash(
    'echo "const key = $(cat ../token);" > config.js; tee .env < ../source > prod.env; cp ../source ignored',
  );
  await session.bash("sh test.sh");
  await session.bash(`sh -c 'echo $2 > bare.txt' - --password ${password}`);
  await session.bash("printf 'a\\0b' | cat - ../source > blob.bin; seq 400000 > large.txt; seq 100000 > long.txt");
  await session.write("telling-name.txt", "some telling words\n");
  await session.stop();
  const diff = await session.diff();
  for (const why of [".env: .*credentials", "prod.env: .*credentials", "blob.bin: .*binary", "large.txt: .*large"])
    t.match(diff, new RegExp(`^# added ${why}`, "m"));
  t.match(diff, /^\+const key = \[REDACTED/m);
  t.match(diff, /…\[cut: \d+ characters in all\]$/m);
  for (const secret of [token, password, plain]) t.notMatch(home.everything(), secret);
  t.equal(
    project.sh(
      `grep -rlF -e ${token} -e ${plain} $TMPDIR; find $TMPDIR -path '*/objects/*' -type f ! -name alternates`,
    ),
    "",
  );

  t.match(home.everything(), "some telling words");
  await home.cli("forget", `${(await session.story()).turns[0]!.calls.at(-1)!.sequence}`);
  const end = await session.begin("Bash", { command: "./slow" });
  await home.cli("forget", `${(await session.story()).turns[0]!.calls.at(-1)!.sequence}`);
  project.write({ "telling-too.txt": "more telling words\n" });
  await end();
  await session.stop();
  t.notMatch(home.everything(), "telling");
});

t.test("outside a repository, the editing tools' word is taken", async (t) => {
  const project = new Project(home);
  const session = await project.session();
  await session.write("docs/a.txt", "one\n");
  await session.write("docs/a.txt", "two\n");
  await session.bash("touch unseen");
  const story = await session.story();
  t.strictSame(changesOf(story.turns[0]!), ["added docs/a.txt [0,1]"]);
  t.match(story, { repositories: { length: 0 }, changes: [{ reported: true }] });
  t.strictSame(gapsOf(story), []);
  t.match(await session.diff(), "# added docs/a.txt: no diff, since only its tool reported it");
  t.match(await home.verify("--full"), { valid: true, gaps: 0 });
});
