import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { until } from "../../../test-support/home.ts";
import { CORRECTED, PROMPT, Project, SIMILAR, TYPO } from "./support.ts";

const sequenceOf = (entry) => `${entry.subject.chain.sequence}`;

t.test("forgetting a call forgets its lesson and each recall of it, and no other", async (t) => {
  const project = await Project.trusted(t);
  await project.teach();
  const later = await project.session(SIMILAR);
  t.match(later.recalled, CORRECTED);
  await later.repair("notes.md");
  await later.stop();
  t.equal((await project.lessons()).length, 2);

  await project.cli("forget", sequenceOf((await project.receipts("PostToolUseFailure"))[0]));
  t.notMatch(project.home.everything(), /fromat/);
  t.match(await project.lessons(), { length: 1, 0: { teaching: { files: ["notes.md"] } } });
  t.match(await later.prompt(SIMILAR), /notes\.md/);
  t.notMatch(project.home.everything(), /fromat/);
  t.match(await project.home.verify("--full"), { valid: true });
});

t.test("no trace of a prompt's words is left", async (t) => {
  const project = await Project.trusted(t);
  for (const way of ["prompt", "session"]) {
    const { session } = await project.teach("Feed the zebrafish and the axolotl");
    t.match(await session.bash(TYPO.command, TYPO.error), CORRECTED, "the lesson is in the index");
    const prompt = sequenceOf((await project.receipts("UserPromptSubmit")).at(-1));
    await project.cli("forget", ...(way === "prompt" ? [prompt] : ["--session", session.id]));
    t.notMatch(project.home.everything(), /zebraf|axolot/, way);
    t.same(await project.lessons(), []);
  }
});

t.test("retention forgets lessons too", async (t) => {
  const project = await Project.trusted(t);
  await project.teach("Feed the zebrafish");
  project.home.configure("[details]\nretention_days = 0.00000001\n");
  await project.cli("daemon", "status");
  await until(() => !/zebraf|fromat/.test(project.home.everything()));
  t.same(await project.lessons(), []);
});

t.test("a secret in a prompt is not among its words", async (t) => {
  const project = await Project.trusted(t);
  await project.session("Deploy with DB_PASSWORD=Hunter2Swordfish9 to staging");
  t.same((await project.receipts("run"))[0].details.context.words, ["deploy", "db", "password", "staging"]);
  t.notMatch(project.home.everything(), /swordfish/i);
});

t.test("with sealed details, nothing is kept in the clear", async (t) => {
  const project = await Project.trusted(t);
  const before = await project.session();
  project.home.configure((await project.cli("key", "recipient", join(project.home.folder, "key.pem"))).stdout);
  await before.prompt(PROMPT);
  await before.bash(TYPO.command, TYPO.error);
  await before.bash(CORRECTED);
  await before.stop();
  const { session } = await project.teach();
  t.match(await session.own("SessionStart"), /paused, because details are sealed/);
  t.notMatch(project.home.everything(), /quarterly|fromat/);
});

t.test("a recall that fails costs neither the receipt nor the run", async (t) => {
  const project = await Project.trusted(t);
  const { session } = await project.teach();
  await project.home.stop();
  const index = join(project.home.paths.private, "lessons.db");
  rmSync(index, { force: true });
  mkdirSync(index);
  await project.home.start();
  t.equal(await session.prompt(SIMILAR), undefined);
  await session.bash("make");
  t.match(await session.stop(), /passed \(receipt/);
  t.match(await project.home.verify(), { valid: true, gaps: 0 });
});
