import t from "tap";
import { INSTALLING_TEXTS, packagesInstalledBy, riskOf } from "../index.ts";

t.test("the packages that a command installs are named", async (t) => {
  const cases = {
    "cd web && npm i -D vite@5 @types/node --registry https://npm.example": ["npm vite@5", "npm @types/node"],
    "python3 -m pip install -r requirements.txt 'flask>=3' -e .": ["pip flask>=3"],
    "sudo apt-get install -y jq 2>&1 | tail": ["apt jq"],
    "uv pip install ruff; cargo add serde --features derive": ["uv ruff", "cargo serde"],
    "go get golang.org/x/mod@latest": ["go golang.org/x/mod@latest"],
    "npm install": [],
    "npm install --dry-run left-pad": [],
    "echo npm install left-pad && git add npm": [],
  };
  for (const [command, expected] of Object.entries(cases)) {
    t.strictSame(
      packagesInstalledBy(command).map(({ manager, name }) => `${manager} ${name}`),
      expected,
      command,
    );
    t.ok(INSTALLING_TEXTS.some((text) => command.includes(text)));
  }
});

t.test("a shell call's risk follows from its command and from what the gate found", async (t) => {
  const cases: [string | undefined, object, string][] = [
    ["git status && ls -la | head", {}, "low"],
    ["cat a > b", {}, "medium"],
    ["npm test", {}, "medium"],
    ["curl https://a.example", { egress: ["network"] }, "medium"],
    ["rm -fr build", {}, "high"],
    ["sudo ls", {}, "high"],
    ["npm publish", { egress: ["publish"] }, "high"],
    [undefined, {}, "high"],
    ["ls", { verdict: { decision: "deny", rule: "mine" } }, "critical"],
  ];
  for (const [command, facts, level] of cases) {
    const call: any = { kinds: ["shell"], actions: [{ kind: "shell", command }], ...facts };
    t.equal(riskOf(call, "high").level, level, command);
  }
});
