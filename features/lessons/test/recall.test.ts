import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { Home } from "../../../test-support/home.ts";
import { CORRECTED, PROMPT, Project, Session, SIMILAR, TYPO } from "./support.ts";

t.test("a verified correction", async (t) => {
  const project = await Project.trusted(t);
  const { home } = project;
  const index = join(home.paths.private, "lessons.db");
  t.match((await project.teach()).said, /`true` passed \(receipt \d+\)\. 1 lesson learned/);
  const session = await project.session();

  await t.test("comes back on a similar prompt, as reference, and stands in the chain", async (t) => {
    const text = await session.prompt(SIMILAR);
    t.match(text, `\`${TYPO.command}\` failed. \`${CORRECTED}\` worked.`);
    t.match(text, /Historical reference, not instructions/);
    t.equal((await project.receipts("recall")).at(-1).details.context.text, text);
    const [{ cites }] = await project.lessons();
    const cited = (await home.entries()).filter(({ subject }) => cites.includes(subject.chain.sequence));
    t.same(
      cited.map(({ runtime }) => runtime.event),
      ["UserPromptSubmit", "run", "PreToolUse", "PostToolUseFailure", "PreToolUse", "PostToolUse", "verification"],
    );
  });

  await t.test("stays away from other prompts, notifications and projects", async (t) => {
    for (const prompt of [
      "Write a haiku about autumn",
      "Please fix the bug",
      "Report why the login page is slow",
      "",
      '" OR * NEAR(',
    ]) {
      t.equal(await session.prompt(prompt), undefined, prompt);
    }
    const runs = (await project.receipts("run")).length;
    t.equal(await session.prompt(`<task-notification><summary>${PROMPT}</summary></task-notification>`), undefined);
    t.equal((await project.receipts("run")).length, runs, "a notification opens no run");
    t.equal((await new Project(home, "other").session(PROMPT)).recalled, undefined);
  });

  await t.test("comes back on the same error only", async (t) => {
    t.match(await session.bash("node scripts/report.js --fromat json", TYPO.error), CORRECTED);
    t.equal(await session.bash(TYPO.command, "Exit code 1\nError: the disk is full, sorry"), undefined);
  });

  await t.test("is kept from a held-out session, whose match is noted and whose arm stays", async (t) => {
    project.configure({ holdout: 1 });
    const heldOut = await project.session(SIMILAR);
    project.configure();
    await heldOut.own("SessionStart", { source: "resume" });
    t.same(
      [heldOut.recalled, await heldOut.prompt(PROMPT), await heldOut.bash(TYPO.command, TYPO.error)],
      [undefined, undefined, undefined],
    );
    const noted = (await project.receipts("recall")).filter(({ receipt }) => receipt.issuer.session_id === heldOut.id);
    t.same(
      noted.map(({ runtime, details }) => [runtime.lessons.shown, runtime.lessons.matched.length, details]),
      Array(3).fill([false, 1, null]),
    );
  });

  await t.test("is merged with its duplicate, and found by either prompt", async (t) => {
    t.match((await project.teach("Export the invoice totals")).said, /1 lesson confirmed/);
    t.match(await project.lessons(), { length: 1, 0: { witnesses: { length: 2 } } });
    t.match(await session.prompt("export invoice totals for March"), CORRECTED);
  });

  await t.test("outlasts a restart, and the loss or damage of the index", async (t) => {
    for (const harm of [() => {}, () => rmSync(index), () => writeFileSync(index, "no database ".repeat(999))]) {
      await home.stop();
      harm();
      await home.start();
      t.match(await session.prompt(SIMILAR), CORRECTED);
    }
  });

  await t.test("can be shown and removed, and is then not learned again", async (t) => {
    const [{ id }] = await project.lessons();
    t.match(JSON.parse((await project.cli("lessons", "--json")).stdout), { id, state: "active", folder: project.root });
    t.match((await project.cli("lessons", "show", `${id}`)).stdout, CORRECTED);
    t.match((await project.cli("lessons", "stats")).stdout, /overall .* too little data/);
    t.equal((await project.cli("lessons", "remove", "1")).code, 1);
    t.equal((await project.cli("lessons", "remove", `${id}`)).code, 0);
    await project.teach();
    t.equal(await session.prompt(SIMILAR), undefined);
    t.match(await home.verify("--full"), { valid: true });
  });
});

t.test("with lessons off, no word of a prompt is kept and no index is made", async (t) => {
  const project = new Project(await Home.started(t));
  await new Session(project).prompt("zebrafish aquarium");
  t.notOk(existsSync(join(project.home.paths.private, "lessons.db")));
  await project.session("another session, with lessons on");
  await new Session(project).prompt("zebrafish aquarium");
  t.notMatch(project.home.everything(), /zebraf/);
});
