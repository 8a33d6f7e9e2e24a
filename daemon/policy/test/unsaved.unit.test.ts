import t from "tap";
import { CLEAN_TREE, lines, notMeeting, PROJECT, repositoryWith, session, UNSAVED } from "./support.ts";

const inTree = (unsaved?: typeof UNSAVED) => (agent: ReturnType<typeof session>) =>
  (agent.repositoryOf = repositoryWith(unsaved));

const DISCARDING = lines`
  git reset --hard
  Git reset --har origin/main
  git checkout -- .
  git checkout src/app.js
  git checkout HEAD~2 src
  git checkout -f main
  git restore .
  git restore --staged --worktree src/app.js
  git switch --discard-changes main
  git clean -fd
  git clean -fdX
  git stash && git clean -fd
  git rm -rf src
  fd -e js -x rm
  mise exec -- git reset --hard
  rm -rf src
  rm -rf *
  rm -rf "src/$NAME"
  rm -r drafts
  ls | grep -v docs | xargs rm -rf
  rm -f $(git ls-files --others)
  cd build; rm -rf *
  rm *.md
  find . -name '*.js' -delete
  find src -type f | xargs rm
  rsync -a --delete template/ ./
  python3 -c "import shutil; shutil.rmtree('src')"
`;

t.test("what discards work asks, unless it is known that there is none", async (t) => {
  t.strictSame(notMeeting("unsaved-work", DISCARDING, inTree(UNSAVED)), []);
  t.strictSame(notMeeting("unsaved-work", DISCARDING, inTree()), []);
  t.strictSame(notMeeting(undefined, DISCARDING, inTree(CLEAN_TREE)), []);
});

t.test("only the paths that it names count", async (t) => {
  const elsewhere = [
    "git restore docs",
    "git checkout -- README.md",
    "git clean -fd docs",
    "rm -rf docs",
    "rm docs/*.md",
  ];
  t.strictSame(notMeeting(undefined, elsewhere, inTree(UNSAVED)), []);
  const named = [
    "rm notes.md",
    "rm drafts/a.md",
    "> src/app.js",
    "cat /dev/null > notes.md",
    "sort notes.md > notes.md",
    "cp a.js src/app.js",
    "git show HEAD:src/app.js > src/app.js",
  ];
  t.strictSame(notMeeting("unsaved-work", named, inTree(UNSAVED)), []);
  t.strictSame(notMeeting(undefined, named, inTree()), [], "a file that is named is meant, for all that is known");
});

t.test("what no list of files shows always asks", async (t) => {
  const commands = lines`
    rm -rf .git
    rm -rf .[!.]*
    rm .env
    cp .env.example .env
    echo A=1 > .env
    rm dev.sqlite3
    rm -rf uploads
    hg revert --all
    vercel env pull .env
    git stash clear
    git stash drop
    git branch -D topic
    git reflog expire --expire=now --all
    git filter-repo --path a --invert-paths
    git worktree remove --force ../other
    git -C ~/other clean -fdx
  `;
  t.strictSame(notMeeting("unsaved-work", commands, inTree(CLEAN_TREE)), []);
  t.equal(session().start("Write", { file_path: ".env", content: "A=1" }).rule, "unsaved-work");
  t.equal(session().start("Edit", { file_path: ".env", old_string: "A=1", new_string: "A=2" }).rule, undefined);
});

t.test("removing what the session itself created passes", async (t) => {
  const after = (made: string, command: string) => {
    const agent = session();
    inTree(UNSAVED)(agent);
    agent.ran("Bash", { command: made });
    return agent.bash(command).rule;
  };
  t.equal(after("mkdir -p ~/trial", "rm -rf ~/trial"), undefined);
  t.equal(after("mkdir ~/trial", "rm -rf ~/trial/a"), undefined);
  t.equal(after("git clone https://github.com/acme/widgets ../widgets", "rm -rf ../widgets"), undefined);
  t.equal(after("ls > notes.md", "rm notes.md"), undefined);
  t.equal(after("git switch -c trial", "git branch -D trial"), undefined);
  t.equal(after("git branch trial", "git branch -D trial"), undefined);
  t.equal(after("git init ~/trial", "rm -rf ~/trial"), undefined);
  t.equal(after("sqlite3 trial.db 'create table a (b)'", "rm trial.db"), undefined);
  t.equal(after("mkdir ~/trial && mv ~/Documents ~/trial/", "rm -rf ~/trial"), "destructive");
  t.equal(after("ls", "mkdir old && mv src old/ && rm -rf old"), "unsaved-work");
  t.equal(after("git stash apply", "git stash drop"), undefined);
  t.equal(after("mkdir -p ~/Documents", "rm -rf ~/Documents"), "destructive", "it was there before");
  t.equal(after("cp a ~/Documents", "rm -rf ~/Documents"), "destructive");
  t.equal(after("ls >> notes.md", "rm notes.md"), "unsaved-work");

  const agent = session();
  agent.start("Write", { file_path: "~/report.md", content: "a" });
  t.equal(agent.bash("rm ~/report.md").rule, "destructive", "it may not have been written");
  agent.ran("Write", { file_path: "~/report.md", content: "a" }, { type: "create" });
  t.equal(agent.bash("rm ~/report.md").rule, undefined);
  inTree(UNSAVED)(agent);
  agent.ran("Write", { file_path: "src/app.js", content: "a" }, { type: "update" });
  t.equal(agent.bash("rm src/app.js").rule, "unsaved-work", "it may have put the user's work back in");
  agent.ran("Bash", { command: "mkdir ~/trial" });
  agent.ran("Bash", { command: "mv ~/Documents ~/trial/" });
  t.equal(agent.bash("rm -rf ~/trial").rule, "destructive", "something else was moved into it");
  t.equal(session().bash("mkdir ~/a && mv ~/Documents ~/a && rm -rf ~/a").rule, "destructive");
});

t.test("overwriting a file outside the project asks, if it is there and in no repository", async (t) => {
  const overwriting = ["echo hi > ~/Documents/a.txt", "cp a.js ~/Documents/a.txt", "ls | tee ~/Documents/a.txt"];
  t.strictSame(notMeeting("destructive", overwriting), []);
  t.equal(session().start("Write", { file_path: "~/Documents/a.txt", content: "a" }).rule, "destructive");
  t.strictSame(
    notMeeting(undefined, overwriting, (agent) => agent.type("Put that in ~/Documents/a.txt")),
    [],
  );
  const harmless = ["echo hi > ~/new.txt", "echo hi >> ~/Documents/a.txt", "make > ~/Documents/build.log"];
  t.strictSame(notMeeting(undefined, harmless), []);
  const inRepository = (agent) => (agent.repositoryOf = () => ({ exists: true, root: "/home/dev/Documents" }));
  t.strictSame(notMeeting(undefined, overwriting, inRepository), []);
});

t.test("a push asks where its branch is protected or unknown", async (t) => {
  const on = (branch: string | undefined, command: string, toml = "") => {
    const agent = session(toml);
    agent.repositoryOf = () => ({ root: PROJECT, branch });
    return agent.bash(command).rule;
  };
  t.equal(on("topic", "git push"), undefined);
  t.equal(on("main", "git push"), "protected-push");
  t.equal(on("main", "git push --force-with-lease"), "force-push");
  t.equal(on(undefined, "git push"), "unknown-branch");
  t.equal(on(undefined, "git push --force-with-lease origin HEAD"), "unknown-branch");
  t.equal(on("topic", 'git push origin "$BRANCH"'), "unknown-branch");
  t.equal(on("topic", "git checkout - && git push"), "unknown-branch");
  t.equal(on(undefined, "git push origin topic"), undefined);
  t.equal(on(undefined, "git push", "[policy]\nprotected_branches = []"), undefined);
});
