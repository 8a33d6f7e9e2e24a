import { execFileSync } from "node:child_process";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { CORRECTED, Project, SIMILAR } from "./support.ts";

function git({ root, home }: Project, ...args: string[]) {
  const names = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"];
  execFileSync("git", [...names, ...args], { cwd: root, env: home.env, stdio: "ignore" });
}

function makeRepository(project: Project, message: string) {
  git(project, "init");
  git(project, "commit", "--allow-empty", "-m", message);
}

const recalledIn = async (project: Project) => (await project.session(SIMILAR)).recalled ?? "";

t.test("lessons belong to the repository", async (t) => {
  const first = await Project.trusted(t);
  const { home } = first;
  await first.teach();
  makeRepository(first, "The shop");
  t.match(await recalledIn(first), CORRECTED, "from before it was one");

  const moved = new Project(home, "moved");
  rmSync(moved.root, { recursive: true });
  renameSync(first.root, moved.root);
  t.match(await recalledIn(moved), CORRECTED, "after a move");
  t.match((await moved.cli("lessons")).stdout, CORRECTED);

  const stranger = new Project(home);
  makeRepository(stranger, "Something else");
  t.equal(await recalledIn(stranger), "", "but not in another repository at the old place");
  t.equal(await recalledIn(new Project(home, "moved/part")), "", "nor in another project of the same one");

  git(moved, "worktree", "add", "../linked");
  const linked = new Project(home, "linked");
  rmSync(join(linked.root, ".receipts.toml"));
  const session = await linked.session(SIMILAR);
  t.match(session.recalled, CORRECTED, "in a worktree, which lacks the uncommitted settings");
  await session.write("a.txt");
  t.match(await session.ownProcess("Stop"), /not trusted/, "where trust is asked for anew");
  await moved.trust();
  t.match((await moved.cli("lessons", "finalize")).stdout, /No run waits/, "one worktree can't verify another's run");
  await linked.trust();
  t.match((await linked.cli("lessons", "finalize")).stdout, /passed/);

  git(moved, "remote", "add", "origin", "git@example.com:team/shop.git");
  t.match(await recalledIn(moved), CORRECTED, "once it has an origin");
  const shallow = new Project(home, "shallow");
  makeRepository(shallow, "A later commit");
  git(shallow, "remote", "add", "origin", "https://dev@example.com/team/shop");
  t.match(await recalledIn(shallow), CORRECTED, "in a clone that lacks the first commit");
});
