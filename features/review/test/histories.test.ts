// What real pull requests have.
import { join } from "node:path";
import t from "tap";
import { aMomentLater, Project } from "../../../test-support/project.ts";
import { reviewing } from "./support.ts";

const { file, begin, byHand, bundle, review, judge } = await reviewing(t);
const upstream = (edit: string) => `git checkout -q main && ${edit} && git commit -qam Theirs && git checkout -q work`;

t.test("edits, renames, deletions, modes and links by two sessions, as committed and as squashed", async (t) => {
  const { project, agent } = await begin();
  await agent.write("new file.txt", "new\n");
  await agent.bash("git mv a.txt moved.txt && rm b.txt && chmod +x test.sh && ln -s c.txt link");
  await agent.bash("git add -A && git commit -qm One");
  await agent.end();
  const second = await project.session();
  await second.bash("echo more >> moved.txt && git commit -qam Two");
  const paths = ["a.txt", "b.txt", "link", "moved.txt", "new file.txt", "test.sh"];
  const exact = Object.fromEntries(paths.map((path) => [path, "exact"]));
  t.same(await judge(project), [true, exact]);
  project.sh("git reset -q --soft main && git commit -qm Squashed");
  t.match(await review(project), { valid: true, files: exact, sessions: [agent.id, second.id] });
});

t.test("a commit that was amended by hand fails, whatever was done to it", async (t) => {
  const { project, agent } = await begin();
  await agent.write("b.txt", "draft\n");
  await agent.write("b.txt", "final\n");
  await agent.write("guard.txt", "guard\n");
  await agent.bash("git add -A && git commit -qm Work");
  await agent.end();
  await bundle(project);
  const made = project.sh("git rev-parse HEAD");
  const amendments = [
    ["echo more >> b.txt", "b.txt", "changed-after"],
    ["echo more >> c.txt", "c.txt", "no-record"],
    ["chmod +x b.txt", "b.txt", "changed-after"],
    ["mv guard.txt other.txt", "other.txt", "no-record"],
    ["rm c.txt", "c.txt", "no-record"],
    ["rm guard.txt", "guard.txt", "left-out"],
    ["git checkout -q main b.txt", "b.txt", "left-out"],
    ["echo draft > b.txt", "b.txt", "left-out"],
  ];
  for (const [edit, path, problem] of amendments) {
    project.sh(`git reset -q --hard ${made} && ${edit} && git add -A && git commit -q --amend --no-edit`);
    t.match(await review(project), { valid: false, files: { [path]: problem } }, edit);
  }
  t.match(await judge(project), [false, { "b.txt": "left-out" }], "also with a bundle that is made afterwards");
  project.sh(`git replace work ${made}`);
  t.match(await project.cli("verify", file, "--commits", "main..work", "--require-recorded"), {
    code: 1,
  });
});

t.test("a person's edits are not the agent's, even if it commits, moves or merges them", async (t) => {
  const { project, agent } = await begin();
  const branch =
    "git checkout -qb mine && echo 1 > merged.txt && git add -A && git commit -qm M && git checkout -q work";
  await byHand(agent, `${branch} && echo mine >> a.txt && echo mine >> c.txt && echo mine too > draft.txt`);
  await agent.bash("echo agent >> a.txt && echo agent >> b.txt && mv draft.txt moved.txt");
  await agent.bash("git checkout mine merged.txt");
  await byHand(agent, "echo mine >> b.txt");
  await agent.bash("git add -A && git commit -qm All");
  t.same(await judge(project), [
    false,
    {
      "a.txt": "changed-before",
      "b.txt": "changed-after",
      "c.txt": "no-call",
      "merged.txt": "brought-by-git",
      "moved.txt": "changed-before",
    },
  ]);
});

t.test("a person may commit the agent's work, but not hide a commit of their own behind its undoing", async (t) => {
  const { project, agent } = await begin();
  await agent.bash("echo agent >> a.txt && echo scratch > notes.txt");
  await agent.end();
  project.sh("git commit -qam Work");
  t.same(await judge(project), [true, { "a.txt": "exact" }]);
  project.sh("echo secret > b.txt && git commit -qam Oops && git revert --no-edit HEAD");
  t.match(await review(project), { valid: false, files: { "b.txt": "no-record" } });
  project.sh("git reset -q --hard main && git commit -q --allow-empty -m Nothing");
  t.match(await review(project), { valid: false, sessions: { length: 0 } });
});

t.test("a rebase or a merge holds where it is git's own, also in a file that both sides changed", async (t) => {
  const { project, agent } = await begin();
  await agent.bash("sed -i 's/^line 2$/two/' a.txt && echo agent > b.txt && git commit -qam One");
  await agent.bash("sed -i 's/^line 12$/twelve/' a.txt && git commit -qam Two");
  await agent.end();
  const made = project.sh("git rev-parse HEAD");
  project.sh(`${upstream("sed -i 's/^line 28$/theirs/' a.txt && echo theirs > c.txt")} && git rebase -q main`);
  t.same(await judge(project), [true, { "a.txt": "rebased", "b.txt": "exact" }]);

  const histories = {
    "git merge -q --no-edit main": true,
    "git reset -q --hard main && git merge -q --squash $MADE && git commit -qm Squashed": true,
    "git rebase -q main && sed -i 's/^line 20$/mine/' a.txt && git commit -qa --amend --no-edit": false,
    "git reset -q --hard main && git checkout -q $MADE a.txt b.txt && git commit -qm 'Theirs is lost'": false,
    "git merge -q --no-edit -s ours main": false,
    "git merge -q --no-commit main && echo mine >> test.sh && git commit -qam Merge": false,
  };
  for (const [history, valid] of Object.entries(histories)) {
    project.sh(`MADE=${made}; git reset -q --hard $MADE && ${history}`);
    t.match(await review(project), { valid }, history);
  }
});

t.test("the agent may resolve a merge, revert, stash, and commit twice in one call", async (t) => {
  const { project, agent } = await begin();
  await agent.bash("echo 1 > c.txt && git commit -qam One && echo 2 > c.txt && git commit -qam Two");
  await agent.bash("echo wrong >> a.txt && git commit -qam Wrong");
  await agent.bash("git revert --no-edit HEAD");
  await agent.write("b.txt", "ours\n");
  await agent.bash("git stash");
  await agent.bash("git stash pop");
  await agent.bash("git commit -qam Ours");
  await byHand(agent, upstream("echo theirs > b.txt"));
  await agent.bash("git merge main");
  await agent.write("b.txt", "ours and theirs\n");
  await agent.bash("git commit -qam Merge");
  t.same(await judge(project), [true, { "a.txt": "exact", "b.txt": "exact", "c.txt": "exact" }]);

  await byHand(agent, upstream("echo theirs again > b.txt"));
  await agent.bash("git merge main");
  await byHand(agent, "echo mine > b.txt");
  await agent.bash("git commit -qam Merge");
  t.match(await judge(project), [false, { "b.txt": "merged-by-hand" }], "but a person's resolution is not the agent's");
});

t.test("what was there before the session is not the agent's, even if it commits and then replaces it", async (t) => {
  const { project, agent: earlier } = await begin();
  await earlier.end();
  project.sh("echo mine > b.txt && mkdir sub && echo mine > sub/c.txt");
  await aMomentLater();
  const agent = await project.session();
  await agent.bash("git commit -qam Found");
  await agent.write("b.txt", "b\n");
  await agent.write("b.txt", "agent\n");
  await agent.bash("git commit -qam Replaced");
  t.same(await judge(project), [false, { "b.txt": "changed-before" }]);
  const below = new Project(project.home, join(project.root, "sub"));
  const { code, stdout } = await below.cli("verify", file, "--commits", "main..work", "--require-recorded");
  t.match({ code, stdout }, { code: 1, stdout: /b\.txt +NO/ }, "also as seen from another folder of the clone");
});

t.test("a submodule's pointer counts, whatever .gitmodules says", async (t) => {
  const { project, agent } = await begin();
  await agent.write(".gitmodules", '[submodule "lib"]\npath = lib\nurl = ./lib\nignore = all\n');
  await agent.bash("git add -A && git commit -qm Work");
  await agent.end();
  project.sh(`git update-index --add --cacheinfo 160000,${"1".repeat(40)},lib && git commit -q --amend --no-edit`);
  await bundle(project);
  const { code, stdout } = await project.cli("verify", file, "--commits", "main..work", "--require-recorded");
  t.match({ code, stdout }, { code: 1, stdout: /lib +NO/ });
});
