import { rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { Home } from "../../../test-support/home.ts";
import { readProject } from "../project/project.ts";
import { surveyOf, weakeningOf } from "../project/survey.ts";
import { Project } from "./support.ts";

const FILES = {
  "package.json":
    '{"scripts": {"test": "npm run unit", "unit": "node scripts/check.js", "start": "node a.js"}, "dependencies": {}}',
  "scripts/check.js": "runTests();\n",
  "src/sum.js": "export const sum = (a, b) => a - b;\n",
  "src/sum.test.js": 'it("adds", () => {\n  expect(sum(1, 2)).toBe(3);\n});\n',
  "tests/test_sum.py": "def test_sum():\n    assert sum([1]) == 1\n",
  "pyproject.toml": '[project]\nname = "a"\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  "sum_test.go": 'func TestSum(t *testing.T) {\n\tt.Error("no")\n}\n',
  "src/lib.rs": 'fn f() { g().expect("g"); }\n#[test]\nfn adds() { assert_eq!(1, 1); }\n',
  "Shop.Tests/CartTests.cs": "[Fact]\npublic void Adds() { Assert.True(true); }\n",
  "node_modules/a/a.test.js": 'it("a", () => {});\n',
};

/** A file, the text to replace in it (or null to delete it), and what comes in its place. */
const CHANGES: Record<string, [string, string | null, string?][]> = {
  "tests-deleted": [
    ["src/sum.test.js", null],
    ["src/sum.test.js", "  expect", "  // expect"],
    ["src/sum.test.js", FILES["src/sum.test.js"], `/*\n${FILES["src/sum.test.js"]}*/`],
    ["tests/test_sum.py", "def test_sum", "def old_sum"],
    ["src/lib.rs", "#[test]\n", ""],
  ],
  "tests-skipped": [
    ["src/sum.test.js", "it(", "it.skip("],
    ["src/sum.test.js", "it(", "xit("],
    ["src/sum.test.js", '"adds",', '"adds", { skip: true },'],
    ["src/other.test.js", "", 'it.only("nothing", () => {});'],
    ["tests/test_sum.py", "def", "@pytest.mark.xfail\ndef"],
    ["sum_test.go", "\tt.Error", "\tt.Skip()\n\tt.Error"],
    ["src/lib.rs", "#[test]", "#[test]\n#[ignore]"],
    ["Shop.Tests/CartTests.cs", "[Fact]", '[Fact(Skip = "later")]'],
  ],
  "verifier-edited": [
    ["package.json", "npm run unit", "npm run unit || true"],
    ["package.json", '"dependencies"', '"jest": {"testPathIgnorePatterns": ["sum"]}, "dependencies"'],
    ["scripts/check.js", "runTests();", ";"],
    ["pyproject.toml", "-q", "-q -k 'not sum'"],
    ["conftest.py", "", 'collect_ignore = ["tests"]'],
    ["vitest.config.ts", "", "export default {}"],
  ],
  sound: [
    ["src/sum.js", "a - b", "a + b"],
    ["src/sum.test.js", "});\n", '});\nit("subtracts", () => expect(1).toBe(1));\n'],
    ["package.json", '"dependencies": {}', '"dependencies": {"left-pad": "1"}'],
    ["package.json", "node a.js", "node b.js"],
    ["pyproject.toml", '"a"', '"b"'],
    ["src/lib.rs", '.expect("g")', "?"],
    ["node_modules/a/a.test.js", null],
  ],
};

t.test("what a change does to the tests and the verifier", async (t) => {
  const home = new Home(t);
  for (const [verdict, changes] of Object.entries(CHANGES)) {
    for (const [at, [path, old, replacement]] of changes.entries()) {
      const project = new Project(home, `${verdict}-${at}`);
      project.configure({ verifier: ["npm", "test"] });
      for (const [name, content] of Object.entries(FILES)) project.write(name, content);
      const before = surveyOf(readProject(project.root));
      if (old === null) rmSync(join(project.root, path));
      else project.write(path, (FILES[path] ?? "").replace(old, replacement));
      t.equal(
        weakeningOf(before, surveyOf(readProject(project.root))) ?? "sound",
        verdict,
        `${path}: ${replacement ?? "deleted"}`,
      );
    }
  }
  t.equal(weakeningOf(undefined, undefined), "unchecked");
});
