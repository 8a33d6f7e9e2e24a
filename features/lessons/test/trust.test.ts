import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { agent } from "../../../hosts/claude-code/agent.ts";
import { Home } from "../../../test-support/home.ts";
import { readProject } from "../project/project.ts";
import { detectVerifier, setUpLessons } from "../project/setup.ts";
import { CORRECTED, Project, Session, SIMILAR } from "./support.ts";

t.test("the verifier runs only while this folder and this file are trusted", async (t) => {
  const project = new Project(await Home.started(t));
  const mark = join(project.root, "ran");
  project.configure({ verifier: ["touch", "ran"] });
  t.match((await project.teach()).said, /not trusted\. Run `receipts trust`/);

  const unasked = await project.cli("trust");
  t.match(unasked, {
    code: 2,
    stdout: /\["touch","ran"\].*code that the agent wrote.*outside the agent's permissions/s,
  });
  t.match(await project.cli("lessons", "finalize"), { code: 1, stdout: /not trusted/ });
  t.notOk(existsSync(mark));

  await project.cli("trust", "--yes");
  t.same(readdirSync(project.root), [".receipts.toml"], "trust is kept outside the project");
  t.match(await project.cli("lessons", "finalize"), { code: 0, stdout: /passed.*1 lesson learned/ });
  t.match((await project.cli("lessons", "finalize")).stdout, /No run waits/);
  rmSync(mark);

  const copy = new Project(project.home, "copy");
  cpSync(project.root, copy.root, { recursive: true });
  t.match((await copy.teach()).said, /not trusted/);

  appendFileSync(join(project.root, ".receipts.toml"), "# edited\n");
  const { session, said } = await project.teach(SIMILAR);
  t.match(said, /has changed since you trusted it/);
  t.match(session.recalled, CORRECTED, "an untrusted project still recalls");

  await project.cli("trust", "--yes");
  await project.cli("trust", "--revoke");
  t.match(await session.stop(), /not trusted/);
  t.notOk(existsSync(mark) || existsSync(join(copy.root, "ran")));
});

t.test("setup detects the verifier", async (t) => {
  const cases: [Record<string, string>, string | undefined][] = [
    [{ "package.json": '\ufeff{"scripts": {"test": "tap"}}' }, "npm test"],
    [{ "package.json": '{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}' }, undefined],
    [{ "package.json": "{}", "pyproject.toml": "" }, "pytest"],
    [{ "go.mod": "" }, "go test ./..."],
    [{ "Cargo.toml": "" }, "cargo test"],
    [{ "Shop.sln": "" }, "dotnet test"],
    [{ "README.md": "" }, undefined],
  ];
  const home = new Home(t);
  for (const [at, [files, verifier]] of cases.entries()) {
    const project = new Project(home, `${at}`);
    for (const [name, content] of Object.entries(files)) project.write(name, content);
    t.equal(detectVerifier(project.root)?.join(" "), verifier, Object.keys(files).join());
  }
});

t.test("setup writes a placeholder that refuses to run, and never overwrites", async (t) => {
  const project = new Project(await Home.started(t));
  const file = join(project.root, ".receipts.toml");
  const before = readFileSync(file, "utf8");
  const said = setUpLessons(project.home.paths, project.root, [agent]).join("\n");
  t.equal(readFileSync(file, "utf8"), before);
  for (const part of [
    `Edit(/${project.home.paths.home}/**)`,
    ".claude/**",
    "Bash(receipts trust",
    "Bash can still write",
  ])
    t.match(said, part);

  rmSync(file);
  setUpLessons(project.home.paths, project.root, [agent]);
  t.match(await project.cli("trust", "--yes"), { code: 2, stderr: /names no verifier yet/ });
  t.match((await project.teach()).said, /names no verifier yet/);
});

t.test("the project's file", async (t) => {
  const project = new Project(new Home(t));
  const read = (text: string) => {
    project.write(".receipts.toml", text);
    return readProject(project.root).settings;
  };
  const clean = '[lessons]\nverifier = ["npm", "test"]\n';
  t.same(read(`\ufeff\r\n${clean.replaceAll("\n", "\r\n")}`), read(clean));
  t.throws(() => read('[lessons]\nverifier = "npm test"'), /verifier: expected a list of words/);
  t.throws(() => read("[lessons]\nholdout = 20"), /holdout/);
  t.throws(() => read("[lessons]\ntimeout_seconds = 600"), /timeout_seconds/);
  t.throws(() => read(`${clean}[policy]\nmode = "shadow"`), /policy/);
  t.match(
    await new Session(project).ownProcess("Stop"),
    /Lessons were skipped.*policy/,
    "a broken one never blocks the host",
  );
});
