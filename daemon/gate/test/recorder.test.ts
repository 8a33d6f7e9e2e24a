// The calls that are judged here are never run.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { Project, recordingHome } from "../../../test-support/project.ts";
import { agentIn, ENFORCE } from "./support.ts";

const home = await recordingHome(t);
home.configure(ENFORCE);

async function agentAt(project: Project) {
  const agent = agentIn(home, { session_id: (await project.session()).id, cwd: project.root });
  const rulesOf = async (...commands: string[]) => {
    const rules = [];
    for (const command of commands) rules.push((await agent.bash(command)).verdict.rule);
    return rules;
  };
  return { ...agent, rulesOf };
}

t.test("what would discard work passes while the recorder shows that there is none", async (t) => {
  const project = Project.with(home, { "src/a.js": "a", "docs/b.md": "b", ".gitignore": "dist\nkeys.txt\n" });
  project.write({ "dist/a.js": "built" });
  const { rulesOf } = await agentAt(project);
  const commands = ["git reset --hard", "git restore src", "rm -rf SRC", "git clean -fd", "git clean -fdX"];
  const [lost, pass] = ["unsaved-work", undefined];
  t.strictSame(await rulesOf(...commands), [pass, pass, pass, pass, pass]);
  project.sh("rm docs/b.md");
  t.strictSame(await rulesOf(...commands), [pass, pass, pass, pass, pass], "a deleted file has nothing to lose");
  project.write({ "src/a.js": "edited with no hook" });
  t.strictSame(await rulesOf(...commands), [lost, lost, lost, pass, pass]);
  t.strictSame(await rulesOf("git restore docs", "git restore ':!docs'", 'git restore "$FILE"'), [pass, lost, lost]);
  t.match((await project.cli("policy", "explain", "git reset --hard")).stdout, /Verdict +ask/);
  project.sh("git commit -qam Second");
  t.match((await project.cli("policy", "explain", "git reset --hard")).stdout, /Verdict +pass/);
  project.write({ "notes/é.md": "new", "keys.txt": "ignored" });
  t.strictSame(await rulesOf(...commands, "rm notes/é.md"), [pass, pass, pass, lost, lost, lost]);
  t.has(JSON.parse((await home.cli("replay", "--json")).stdout), { changes: { length: 0 } });
});

t.test("a bare push takes its branch from a linked worktree, in system mode too", async (t) => {
  const project = Project.with(home, { "a.js": "a" });
  project.sh("git switch -qc topic && git worktree add -q ../linked main");
  const [inFirst, inLinked] = [await agentAt(project), await agentAt(new Project(home, join(home.folder, "linked")))];
  const rules = async () => [...(await inFirst.rulesOf("git push")), ...(await inLinked.rulesOf("git push"))];
  t.strictSame(await rules(), [undefined, "protected-push"]);
  writeFileSync(home.paths.systemMark, "");
  t.strictSame(await rules(), [undefined, "protected-push"]);
  project.sh("git switch -q --detach");
  t.strictSame(await inFirst.rulesOf("git push"), ["unknown-branch"]);
});

t.test("a call that the gate refused is listed as denied at once", async (t) => {
  const agent = agentIn(home, { session_id: "refused" });
  const { sequence } = await agent.bash("receipts approve 1");
  t.match((await home.cli("list", "--session", "refused")).stdout, new RegExp(`${sequence} .*denied`));
});
