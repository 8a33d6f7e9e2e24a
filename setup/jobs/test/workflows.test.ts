// The manual's two workflows. GitHub's own parts have stand-ins: `npm`, `gh`, and the steps that use an action.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { isOnPath } from "../../../common/path-search.ts";
import { shellCommand } from "../../../common/shell-words.ts";
import { CLI, run } from "../../../test-support/home.ts";
import { CLIENTS, needsRealClient } from "../../../test-support/real-client.ts";
import { ROOT } from "../../../test-support/shared.ts";
import { write } from "../../test/support.ts";
import { clientCommand, Runner } from "./support.ts";

const page = readFileSync(join(ROOT, "site/src/content/docs/ci.md"), "utf8");
const [recording, gate] = [...page.matchAll(/^```yaml.*\n([^]*?)^```/gm)].map(([, text]) => text);

/** Runs each step that has commands, up to the first that fails. `context` has the value of each expression. */
async function runSteps(workflow: string, cwd: string, env: object, context: Record<string, string>) {
  for (const step of workflow.split(/^ {6}- /m).filter((text) => text.includes("run: |"))) {
    const [head, script] = step.split("run: |\n");
    const variables = [...head.matchAll(/^ {10}(\w+): (.*)/gm)].map(([, name, value]) => [
      name,
      value.replaceAll(/\$\{\{ (\S+) \}\}/g, (_, expression) => context[expression] ?? ""),
    ]);
    const result = await run(["bash", "-e", "-c", script], { cwd, env: { ...env, ...Object.fromEntries(variables) } });
    if (result.code !== 0) return result;
  }
  return { code: 0 };
}

t.test("actionlint finds nothing", { skip: !isOnPath("actionlint") && "there is no actionlint on PATH" }, async (t) => {
  for (const input of [recording, gate]) t.match(await run(["actionlint", "-"], { input }), { code: 0, stdout: /^$/ });
});

t.test(
  "a job's commits pass the gate in another clone, and one that it did not make fails",
  needsRealClient,
  async (t) => {
    const user = new Runner(t);
    const at = (name: string) => join(user.folder, name);
    const git = (cwd: string, ...words: string[]) =>
      execFileSync("git", ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", ...words], {
        cwd,
        env: user.env,
        stdio: "pipe",
      })
        .toString()
        .trim();
    git(user.folder, "init", "--bare", "origin.git");
    git(user.folder, "clone", "origin.git", "work");
    git(user.work, "commit", "--allow-empty", "-m", "Begin");
    const base = git(user.work, "rev-parse", "HEAD");

    const turns = ["echo 'export const tax = 0.2;' > tax.js", "git add -A && git commit -m 'Add tax'"];
    const script = { turns: turns.map(CLIENTS["claude-code"].shell) };
    const programs = {
      receipts: `exec ${shellCommand([process.execPath, CLI])} "$@"`,
      claude: `exec ${shellCommand(clientCommand({ home: user.home, project: user.work, script }))}`,
      npm: "true",
      gh: `[ "$1 $3" != "run 41" ] || { mkdir -p "$7" && cp ${at("temp/job.jsonl")} "$7"; }`,
    };
    for (const [name, line] of Object.entries(programs)) write(at(`bin/${name}`), `#!/bin/sh\n${line}\n`, 0o755);
    mkdirSync(at("temp"));
    const env = {
      ...user.env,
      PATH: `${at("bin")}:${process.env.PATH}`,
      RUNNER_TEMP: at("temp"),
      GITHUB_RUN_ID: "41",
      GITHUB_SHA: base,
      GITHUB_HEAD_REF: "agent/41",
      GITHUB_STEP_SUMMARY: at("summary.md"),
    };
    const pem = (await user.cli("key", "create", "team.key")).stdout;
    const secrets = { "secrets.RECEIPTS_TEAM_KEY": readFileSync(at("team.key"), "utf8") };
    t.same(await runSteps(recording, user.work, env, secrets), { code: 0 });
    for (const folder of [user.work, user.home, user.tmp]) rmSync(folder, { recursive: true });

    git(user.folder, "clone", "--branch", "agent/41", "origin.git", "review");
    const check = (key: string) =>
      runSteps(
        gate,
        at("review"),
        { ...env, TMPDIR: undefined },
        {
          "vars.RECEIPTS_TEAM_PEM": key,
          "github.event.pull_request.base.sha": base,
          "github.event.pull_request.head.sha": git(at("review"), "rev-parse", "HEAD"),
        },
      );
    t.same(await check(pem), { code: 0 });
    t.match(readFileSync(at("summary.md"), "utf8"), "Add tax");
    t.match(await check((await user.cli("key", "create", "other.key")).stdout), { code: 1 });
    write(at("review/tax.js"), "export const tax = 0;\n");
    git(at("review"), "commit", "-am", "Drop tax");
    t.match(await check(pem), { code: 1 });
  },
);
