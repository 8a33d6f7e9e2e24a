import t from "tap";
import { claudeCode } from "../../../hosts/claude-code/adapter.ts";
import { derive, keyOf } from "../daemon/derive.ts";
import { signatureOf } from "../daemon/errors.ts";
import { stepOf } from "../daemon/steps.ts";
import { areAlike, stemsOf, wordsOf } from "../daemon/words.ts";
import { READ_ONLY } from "../limits.ts";
import { sentenceOf } from "../wording.ts";

const ROOT = "/home/dev/shop";
const bash = (command: string, more = {}) => ({ tool_name: "Bash", input: { command }, ...more });
const failing = (command: string, error = "Exit code 1") => bash(command, { status: "failure", error });
const edit = (path: string, more = {}) => ({ tool_name: "Edit", input: { file_path: `${ROOT}/${path}` }, ...more });
const described = ({ tool_name, input }: any) => {
  const { actions } = claudeCode.describe(tool_name, input);
  return { actions, kinds: actions?.map(({ kind }) => kind) };
};
const step = (call: object, at = 0) =>
  stepOf(
    {
      status: "success",
      cwd: ROOT,
      sequence: 2 * at,
      sequences: [2 * at, 2 * at + 1],
      ...call,
      ...described(call),
    } as any,
    READ_ONLY,
  );

function taught(calls: object[], mayQuote = () => false, verifier = "true") {
  return derive({ root: ROOT, words: ["cart"], steps: calls.map(step), verifier, mayQuote }).map(({ teaching }) =>
    sentenceOf(teaching),
  );
}

t.test("a corrected command is a lesson", async (t) => {
  for (const [wrong, error, right] of [
    ["npm run biuld", 'npm error Missing script: "biuld"', "npm run build"],
    ["npm run build", 'npm error Missing script: "build"', "npm run compile"],
    ["python app.py", "bash: python: command not found", "python3 app.py"],
    ["pytest", "bash: pytest: command not found", "uv run pytest"],
    ["pytest tests", "ModuleNotFoundError: No module named 'shop'", "PYTHONPATH=src pytest tests"],
    ["make", "make: *** No targets specified and no makefile found.", "cd server && make"],
    ["./gen.sh", "bash: ./gen.sh: Permission denied", "bash ./gen.sh"],
    ["node build.js", "Error: Cannot find module 'build.js'", "node scripts/build.js"],
    ["npm install", "npm error ERESOLVE unable to resolve", "npm install --legacy-peer-deps"],
    ["sh deploy.sh stage", "Exit code 1", "sh deploy.sh staging"],
    ["./deploy.sh prod", "Exit code 1\nusage: deploy.sh production|staging", "./deploy.sh production"],
    ["make build", "make: *** No rule to make target 'build'.  Stop.", "make all"],
  ]) {
    t.same(
      taught([failing(wrong, error), bash("ls -l"), bash(right)]),
      [`\`${wrong}\` failed. \`${right}\` worked.`],
      right,
    );
  }
});

t.test("another command that merely passed is none", async (t) => {
  for (const [wrong, other] of [
    ["npm test", "git commit -m wip"],
    ["npm test", "npm install"],
    ["npm test", "npm test || true"],
    ["npm test", "npm test 2>&1 | tail -5"],
    ["./gen.sh", "cat ./gen.sh"],
    ["cargo build --fast", "cargo build --help"],
    ["npm test", "npm test"],
    ["pytest tests/test_a.py", "pytest tests/test_b.py"],
    ["pytest", "pytest tests/test_b.py"],
    ["npm run test", "npm run lint"],
  ]) {
    t.same(taught([failing(wrong, "Exit code 1\n1 failed"), bash(other)]), [], `${wrong}, then ${other}`);
  }
  t.same(taught([failing("grep -r alpha src"), bash("grep -r beta src")]), [], "a search that found nothing");
  t.same(taught([{ ...failing("make tset"), sequences: [0, 9] }, bash("make test")]), [], "run side by side");
  t.same(taught([{ ...failing("make tset"), cause: "denied" }, bash("make test")]), [], "refused, not failed");
});

t.test("a command that passes later is a lesson about what came between", async (t) => {
  t.same(
    taught([
      failing("npm test"),
      bash("npm run generate"),
      edit("src/cart.ts"),
      failing("npm test"),
      edit("src/tax.ts"),
      bash("npm test"),
    ]),
    ["`npm test` failed. It passed after running `npm run generate` and changing `src/cart.ts`, `src/tax.ts`."],
  );
  const edits = [edit("b.ts"), edit("a.ts"), edit("../elsewhere.ts"), edit("c.ts", { status: "failure" })];
  t.same(taught([failing("npm run test 2>&1"), ...edits, bash("npm test")]), [
    "`npm run test 2>&1` failed. It passed after changing `a.ts`, `b.ts`.",
  ]);
  t.same(taught(edits), [], "changes alone are no lesson");
});

t.test("tests and lints that ran on the way are no steps of a fix", async (t) => {
  const after = (...commands: string[]) =>
    taught([failing("npm test"), ...commands.map((command) => bash(command)), bash("npm test")]);
  t.same(after("npx jest cart", "cd web && npm run lint 2>&1 | tail", "timeout 60 python -m pytest -x"), []);
  for (const step of ["npm run build", "npx eslint --fix .", "npx jest -u", "./generate && npx jest cart"])
    t.same(after("npx jest cart", step), [`\`npm test\` failed. It passed after running \`${step}\`.`]);
});

t.test("a misspelt command is a lesson, whatever came between", async (t) => {
  const typo = failing("npm run tests", 'npm error Missing script: "tests"\nnpm error Did you mean this?');
  const lesson = "`npm run tests` failed. `npm test` worked.";
  t.same(taught([typo, bash("npm run"), edit("a.ts"), bash("npm install"), bash("npm test")]), [lesson]);
  t.same(taught([typo, failing("npm test", "1 failed"), edit("a.ts"), bash("npm test")]), [
    lesson,
    "`npm test` failed. It passed after changing `a.ts`.",
  ]);
  t.same(taught([typo, bash("npm test | tail")], undefined, "npm test"), [lesson], "the verifier shows that it works");
  t.same(taught([typo], undefined, "npm run lint"), []);
  t.same(taught([failing("npm test", "Error: Cannot find module 'x'")], undefined, "npm test"), []);
});

t.test("no lesson repeats another", async (t) => {
  const all = "npm test";
  t.same(taught([failing(all, "Error: one"), edit("a.ts"), failing(all, "Error: two"), edit("b.ts"), bash(all)]), [
    "`npm test` failed. It passed after changing `a.ts`, `b.ts`.",
  ]);
  t.equal(taught([failing("make tset"), failing("make  tset 2>&1"), bash("make test")]).length, 1);
  const key = (file: string) =>
    keyOf({ words: [file], files: [file], failure: { command: all, signature: file, steps: ["npm run generate"] } });
  t.equal(key("a.ts"), key("b.ts"), "in another run too");
});

t.test("nothing is learned from a call that is tainted, or that the gate would stop", async (t) => {
  for (const verdict of [{ decision: "pass", taint: { sequence: 1 } }, { decision: "ask" }]) {
    t.same(taught([failing("make tset"), bash("make test", { verdict })]), []);
    t.same(taught([failing("make"), bash("./fix.sh", { verdict }), bash("make deps"), bash("make")]), []);
    t.same(taught([failing("make"), edit("a.ts", { verdict }), bash("make")]), []);
  }
});

t.test("an error is quoted only with consent for its tool", async (t) => {
  const calls = [failing("make tset", "Exit code 2\nNo rule for tset"), bash("make test")];
  t.notMatch(taught(calls)[0], /No rule/);
  t.match(taught(calls, () => true)[0], /failed with `No rule for tset`/);
});

t.test("what changes, and what writes", async (t) => {
  const kinds = {
    looks: ["ls -l | wc -l", "cd src && git log -3 2>/dev/null", "bash -c 'grep -r a .'", 'echo "rm -rf x"'],
    changes: [
      "lsof",
      "ls; make",
      "cat $(make name)",
      "find . -name '*.o' -delete",
      "find . -exec rm {} +",
      "git stash",
      "npm install",
    ],
    writes: [
      "echo a > b",
      "ls | tee b",
      "sed -i s/a/b/ c",
      "python3 -c 'print(1)'",
      "npm install left-pad",
      "git apply a.patch",
      "if then (",
    ],
  };
  for (const [kind, commands] of Object.entries(kinds)) {
    for (const command of commands)
      t.match(step(bash(command)), { changes: kind !== "looks", writes: kind === "writes" }, command);
  }
  t.match(step({ tool_name: "mcp__files__put" }), { writes: true });
  t.match(step(edit("a", { status: "failure", cause: "denied" })), { changes: false });
});

t.test("the same error has the same signature, and another has not", async (t) => {
  const of = (error: string, command = "node a.js") => signatureOf(command, command.split(" ")[0], error);
  const error = (place: string, name = "express") =>
    `Exit code 1\n${place} Error: Cannot find module '${name}'\n    at load (${place})`;
  t.equal(
    of(error("/tmp/x1/a.js:3:1 2027-01-02T10:00:00Z")),
    of(error("/tmp/y2/a.js:44:9 2027-03-04T11:11:11Z"), "node b.js"),
  );
  t.not(of(error("a.js")), of(error("a.js", "lodash")));
  t.not(of("error: the server said 404"), of("error: the server said 500"));
  t.not(of("Exit code 1"), of("Exit code 1", "node b.js"));
});

t.test("prompts are alike when they are about the same things", async (t) => {
  const alike = (one: string, other: string) => areAlike(stemsOf(wordsOf(one)), stemsOf(wordsOf(other)));
  t.ok(alike("Run the database migrations", "Can you migrate the database for the new column?"));
  t.ok(alike("Fix the build", "the build is broken, please fix it"));
  t.ok(alike("Rename parseInvoice", "rename parse_invoice everywhere"));
  t.ok(alike("修复数据库迁移脚本", "请运行数据库迁移脚本"));
  t.notOk(alike("Fix the bug in the login form", "Fix the bug in the sales report"));
  t.notOk(alike("Please add a new file", "Please add a new file"));
  t.notOk(alike("Build the widget", "Delete the widget"));
});
