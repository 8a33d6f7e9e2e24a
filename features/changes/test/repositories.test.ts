import { existsSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { isOnPath } from "../../../common/path-search.ts";
import { aMomentLater, Project, recordingHome } from "../../../test-support/project.ts";
import { changesOf, gapsOf, treeOf } from "./support.ts";

const home = await recordingHome(t);
const EVERY_FILE = "find .git -printf '%p %s %T@ %C@\\n' | sort";

t.test("the repository is not changed, and no program that it names is run", async (t) => {
  const project = Project.with(home, { "a.txt": "a\n", ".gitattributes": "* filter=x diff=x\n" });
  const ran = join(home.folder, "ran");
  project.write({ "../program": `#!/bin/sh\necho "$0 $*" >> ${ran}\ncat\n` });
  project.sh(`chmod +x ../program; git -c protocol.file.allow=always submodule -q add "$PWD" sub; git commit -qm Sub
    git cat-file commit HEAD | sed '/^committer/a gpgsig -----BEGIN PGP SIGNATURE-----' | git hash-object -t commit -w --stdin | xargs git reset -q
    git update-index --split-index
    for at in . sub; do
      for key in core.fsmonitor core.pager core.sshCommand filter.x.clean filter.x.smudge diff.x.textconv diff.external gpg.program; do
        git -C $at config $key ${home.folder}/program
      done
      git -C $at config log.showSignature true
    done
    ln -s ${home.folder}/program .git/hooks/post-index-change`);
  const before = project.sh(EVERY_FILE);
  const session = await project.session();
  await session.bash("echo b | tee a.txt sub/a.txt; printf 'x\\r\\n' > new.txt");
  await session.end();
  const story = await session.story();
  t.strictSame(changesOf(story.turns[0]!), ["modified a.txt [0]", "modified a.txt [0]", "added new.txt [0]"]);
  t.match(story.changes, [{ no_diff: "filtered" }]);
  for (const path of ["a.txt", "sub/a.txt"]) t.equal((await project.cli("blame", path)).code, 0);
  t.notOk(existsSync(ran));
  t.equal(project.sh(EVERY_FILE), before);
  project.sh("git status </dev/null");
  t.ok(existsSync(ran), "the project's own git does run them");
});

t.test("ids are those that a commit gives, whatever git converts", async (t) => {
  const project = Project.with(home, { "kept.txt": "was\r\ncommitted so\r\n" });
  project.write({
    ".gitattributes": "*.txt text=auto\n*.bat eol=crlf\n*.c ident\n*.ps1 working-tree-encoding=UTF-16\n",
  });
  if (isOnPath("git-lfs")) project.sh("git lfs install --local && git lfs track '*.psd'");
  project.sh("git add .gitattributes; git commit -qm Attributes");
  const session = await project.session();
  await session.bash(`printf 'one\\r\\ntwo\\r\\n' | tee new.txt run.bat raw.dat >> kept.txt; echo '$Id: old $' > a.c
    echo hi | iconv -t UTF-16 > a.ps1; seq 500000 > art.psd; seq 500000 | sed 's/$/\\r/' > large.txt; : > empty.psd`);
  const story = await session.story();
  t.equal(story.changes.length, 9);
  t.equal(story.repositories[0]!.tree, treeOf(project));
  t.match(await session.diff(), "+++ b/new.txt\n@@ -0,0 +1,2 @@\n+one\n+two\n");
  await session.bash("git add -A && git commit -qm All");
  await session.bash("touch art.psd new.txt");
  t.strictSame((await session.story()).changes, story.changes, "committing and touching change no file");
});

t.test("odd names, a file that becomes a folder, and SHA-256", async (t) => {
  const project = new Project(home);
  project.sh(
    "git init -q --object-format=sha256; echo x > swap; mkdir d; echo y > d/f; git add -A; git commit -qm First",
  );
  const session = await project.session();
  for (const name of ["with space", 'quo"te', "new\nline", "-$dash", "größe", ":(glob)*", "\u001b[31m"])
    await session.write(name, `${name.length}\n`);
  await session.bash("echo latin > $'caf\\xe9'; rm -r swap d; mkdir swap; echo z > swap/in; echo w > d; mkfifo pipe");
  const [story, diff, tree] = [await session.story(), await session.diff(), treeOf(project)];
  t.equal(story.changes.length, 12);
  t.equal(story.repositories[0]!.tree, tree);
  t.notMatch(diff + (await project.cli("session", session.id)).stdout, "\u001b");
  t.equal(project.sh("git clean -qfd; git reset -q --hard; git apply --index; git write-tree", diff), tree);
});

t.test("an agent that moves between worktrees, submodules and new repositories", async (t) => {
  const [library, project] = [Project.with(home, { "lib.txt": "lib\n" }), Project.with(home, { "a.txt": "a\n" })];
  project.sh(`git -c protocol.file.allow=always submodule -q add ${library.root} vendor; git commit -qm Vendor`);
  await aMomentLater();
  const session = await project.session();
  await session.bash(`git worktree add -q -b side ../side && cd ../side && echo side > a.txt && git commit -qam Side`);
  await session.bash("cd vendor && echo patched >> lib.txt && git commit -qam Patch");
  await session.write(join(library.root, "elsewhere.txt"), "x\n");
  await session.bash("mkdir nested && cd nested && git init -q && echo n > n.txt && git add . && git commit -qm New");
  await session.bash(`git clone -q ${library.root} ../cloned`);
  await session.bash(`mv ${library.root} ../moved`);
  await session.bash("echo after > ../moved/lib.txt");

  const story = await session.story();
  const names = new Map([
    [project.root, "project"],
    [library.root, "library"],
  ]);
  const nameOf = (root = "") => names.get(root) ?? root.split("/").at(-1);
  t.strictSame(story.changes.map(({ repository, path }) => `${nameOf(repository)}: ${path}`).sort(), [
    "library: elsewhere.txt",
    "moved: lib.txt",
    "nested: n.txt",
    "project: vendor",
    "side: a.txt",
    "vendor: lib.txt",
  ]);
  t.strictSame(
    story.turns[0]!.commits.map(({ subject }) => subject),
    ["Side", "Patch", "New"],
  );
  t.equal(story.repositories.find(({ root }) => root.endsWith("side"))!.branch, "side");
  t.strictSame(gapsOf(story), []);
});

t.test("what git puts in place is told from what a call writes, and only new commits are the call's", async (t) => {
  const project = Project.with(home, { "a.txt": "a\n" });
  project.sh(
    "git checkout -qb theirs; echo theirs > theirs.txt; git add .; git commit -qm Theirs; git checkout -q main",
  );
  const session = await project.session();
  await session.bash("git checkout -qb mine && echo mine > mine.txt && git add . && git commit -qm Mine");
  await session.bash("git merge -q --no-edit theirs && echo own > own.txt && git add .");
  await session.bash(
    "git commit -qm Own && git commit -q --amend -m Amended && git checkout -qb other theirs && git checkout -q mine",
  );
  const { changes, commits } = (await session.story()).turns[0]!;
  t.strictSame(
    changes.map(({ path, restored }) => [path, restored]),
    [
      ["mine.txt", undefined],
      ["own.txt", undefined],
      ["theirs.txt", true],
    ],
  );
  t.strictSame(
    commits.map(({ subject }) => subject),
    ["Mine", "Merge branch 'theirs' into mine", "Own", "Amended"],
  );
});

t.test("a huge file is not read, a newly ignored one is not deleted, and our own home is not looked at", async (t) => {
  const project = new Project(home, home.folder);
  project.write({ ".gitignore": "/project-*\n/side\n/cloned\n/moved\n", "log.txt": "private\n" });
  project.sh("git init -q; git add .gitignore; git commit -qm First");
  const session = await project.session();
  await session.bash("truncate -s 2G huge.img; echo log.txt >> .gitignore");
  const story = await session.story();
  t.strictSame(changesOf(story.turns[0]!), ["modified .gitignore [0]", "added huge.img [0]"]);
  t.match(story.changes[1], { no_diff: "large", after: { id: undefined } });
});
