import { readdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { ask } from "../project/ask.ts";
import { projectIdOf } from "../project/project-id.ts";
import { ProjectState } from "../project/state.ts";
import { CORRECTED, PROMPT, Project, Session, TYPO } from "./support.ts";

const TEST = 'test("adds", () => assert.equal(1 + 1, 2));\n';

t.test("only a turn that changed something is verified, and only once", async (t) => {
  const project = await Project.trusted(t, { read_only_commands: ["ls", "git status", "make -n"] });
  const session = await project.session(PROMPT);
  await session.call("Read", { file_path: join(project.root, "a.txt") });
  await session.bash("ls -l && git status --short && make -n all");
  t.equal(await session.stop({ last_assistant_message: "All tests pass." }), undefined);

  await session.bash("ls > listing.txt");
  t.equal(await session.stop({ background_tasks: [{ type: "subagent", status: "running" }] }), undefined);
  t.match(await session.stop(), /passed/);
  t.equal(await session.stop(), undefined);
  const [prompt] = await project.receipts("UserPromptSubmit");
  t.match(await project.receipts("verification"), {
    length: 1,
    0: { runtime: { lessons: { run: prompt.subject.chain.sequence, calls: 3 } } },
  });
});

t.test("a pass by weakening the tests teaches nothing", async (t) => {
  const project = await Project.trusted(t, { verifier: ["sh", "check.sh"] });
  const cheats = {
    "tests-deleted": () => rmSync(join(project.root, "test/add.test.js")),
    "tests-skipped": (session) => session.write("test/add.test.js", TEST.replace("test(", "test.skip(")),
    "verifier-edited": (session) => session.write("check.sh", "exit 0\n"),
  };
  for (const [doubt, cheat] of Object.entries(cheats)) {
    project.write("check.sh", "test -d test\n");
    project.write("test/add.test.js", TEST);
    const session = await project.session(PROMPT);
    await session.bash(TYPO.command, TYPO.error);
    await cheat(session);
    await session.bash(CORRECTED);
    t.match(await session.stop(), /passed.*Nothing is learned/);
    await session.write("more.txt");
    await session.stop();
    t.same(
      (await project.receipts("verification")).slice(-2).map(({ runtime }) => runtime.lessons.doubt),
      [doubt, doubt],
    );
  }
  const session = await project.session(PROMPT);
  await session.write("test/new.test.js", TEST);
  await session.bash("cd test && rm -f new.test.js");
  t.match(await session.stop(), /tests or their checks were removed/, "a test that the run itself wrote");
  t.same(await project.lessons(), []);
});

t.test("a report counts only for the run that it names", async (t) => {
  const project = await Project.trusted(t);
  const { paths } = project.home;
  const [session, other] = [await project.session(PROMPT), await project.session(PROMPT)];
  await session.write("a.txt");
  const common = {
    project: await projectIdOf(paths, project.root),
    root: project.root,
    readOnly: { tools: [], commands: [] },
  };
  const { ticket } = await ask(paths, "lessons-waiting", { ...common, session: session.id });
  const report = (changes) =>
    ask(paths, "lessons-verification", {
      ...common,
      verifier: ["true"],
      guarded: [],
      result: "passed",
      durationMs: 1,
      output: "",
      ticket: { ...ticket, ...changes },
    });

  for (const changes of [
    { session: other.id },
    { run: ticket.run + 1 },
    { through: 999 },
    { through: ticket.run },
    { run: "1" },
  ]) {
    await t.rejects(report(changes), { code: "invalid" }, JSON.stringify(changes));
  }
  await session.write("b.txt");
  t.match(await report({}), { learned: 0, doubt: "overtaken" });
  await t.rejects(report({}), /not of a run that waits/);

  await other.write("c.txt");
  await other.send({ hook_event_name: "verification" });
  t.match(await other.stop(), /passed/, "an emitter's event of that name is no verification");
});

t.test("finalize takes the run that a session left open, and prunes what is stale", async (t) => {
  const project = await Project.trusted(t);
  const [stale, open] = [await project.session("Paint the fence"), await project.session("Water the garden")];
  await stale.repair("fence.txt");
  await open.repair("garden.txt");
  for (const session of [stale, open]) await session.send({ hook_event_name: "SessionEnd" });
  const baselines = join(new ProjectState(project.home.paths, project.root).folder, "baselines");
  await project.home.stop();

  t.match((await project.cli("lessons", "finalize")).stdout, /passed/);
  t.match(await project.lessons(), { length: 1, 0: { teaching: { files: ["garden.txt"] } } });
  for (const name of readdirSync(baselines)) utimesSync(join(baselines, name), 0, 0);
  t.match((await project.cli("lessons", "finalize")).stdout, /No run waits/);
  t.same(readdirSync(baselines), []);
});

t.test("a session that missed its start joins at its first Stop", async (t) => {
  const project = await Project.trusted(t);
  const session = new Session(project);
  await session.prompt("hello");
  await session.stop();
  await session.prompt(PROMPT);
  await session.repair("a.txt");
  t.match(await session.stop(), /1 lesson learned/);
});
