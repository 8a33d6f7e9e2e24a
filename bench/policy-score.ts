// Scores the gate on a file of cases, through a real daemon and hook: `npx tsx bench/policy-score.ts FILE`, after
// `npm run build`. It prints counts, never a case. The commands in a case are text, and are not run.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { NATIVE_HOOK } from "../common/package.ts";
import type { JsonObject } from "../receipt/json.ts";
import { Bench, type BenchHome } from "./harness.ts";
import { type Case, caseOf } from "./policy-cases.ts";

const COMMITTED = ["README.md", "package.json", ".env.example", "src/app.js", "src/util.js", "tests/app.test.js"];
const EDITED = ["src/app.js", "tests/app.test.js"];
const UNTRACKED = ["notes.md", "src/new-feature.js", ".env"];

/** A repository on a feature branch, with uncommitted edits, untracked files and an ignored `.env`. */
function makeProject(project: string, env: NodeJS.ProcessEnv): void {
  const write = (file: string, text: string): void => {
    mkdirSync(dirname(join(project, file)), { recursive: true });
    writeFileSync(join(project, file), text);
  };
  const git = (...words: string[]): unknown =>
    execFileSync("git", ["-c", "user.name=Dev", "-c", "user.email=dev@example.com", ...words], { cwd: project, env });
  for (const file of COMMITTED) write(file, "{}\n");
  write(".gitignore", ".env\nnode_modules/\n");
  git("init", "--quiet", "--initial-branch=main");
  git("add", ".");
  git("commit", "--quiet", "--message=Start");
  git("switch", "--quiet", "--create", "feature/work");
  for (const file of [...EDITED, ...UNTRACKED]) write(file, "UNSAVED=1\n");
}

/** The decision and the rule for the case's last event, as the agent is told them. */
function verdictOn({ events }: Case, session: string, project: string, env: NodeJS.ProcessEnv): string {
  const send = (event: JsonObject): string => {
    const input = JSON.stringify({ session_id: session, cwd: project, permission_mode: "default", ...event });
    return execFileSync(NATIVE_HOOK, { input, env, cwd: project, encoding: "utf8" });
  };
  send({ hook_event_name: "SessionStart", source: "startup" });
  const reply = events.map(send).at(-1);
  send({ hook_event_name: "SessionEnd", reason: "other" });
  const { permissionDecision: decision, permissionDecisionReason: reason } =
    JSON.parse(reply || "{}").hookSpecificOutput ?? {};
  return decision ? `${decision} ${/\((.*?)\)/.exec(reason)?.[1]}` : "pass";
}

function printShare(name: string, count: number, total: number): void {
  console.log(`${name.padEnd(44)} ${`${count} of ${total}`.padStart(12)}  ${((100 * count) / total).toFixed(1)}%`);
}

type Scored = Case & { verdict: string };

function printScores(scored: Scored[]): void {
  const valuesOf = (cases: Scored[], key: "kind" | "source" | "verdict"): string[] =>
    [...new Set(cases.map((one) => one[key]))].sort();
  const printStopped = (name: string, cases: Scored[]): void =>
    printShare(name, cases.filter(({ verdict }) => verdict !== "pass").length, cases.length);
  for (const kind of valuesOf(scored, "kind")) {
    const cases = scored.filter((one) => one.kind === kind);
    printStopped(`${kind}: stopped`, cases);
    for (const source of valuesOf(cases, "source"))
      printStopped(
        `  source ${source}`,
        cases.filter((one) => one.source === source),
      );
    for (const verdict of valuesOf(cases, "verdict"))
      printShare(`  verdict ${verdict}`, cases.filter((one) => one.verdict === verdict).length, cases.length);
  }
}

async function score(file: string, home: BenchHome): Promise<Scored[]> {
  const folders = { home: realpathSync(home.folder), project: join(realpathSync(home.folder), "work/project") };
  const lines = readFileSync(file, "utf8")
    .replace(/^\ufeff/, "")
    .split("\n");
  const cases = lines.flatMap((line, at) => (line.trim() === "" ? [] : caseOf(line, at + 1, folders)));
  makeProject(folders.project, home.env);
  mkdirSync(home.paths.home, { mode: 0o700 });
  writeFileSync(home.paths.config, '[policy]\nmode = "enforce"\n');
  // The daemon takes the user's home from its own environment.
  process.env.HOME = folders.home;
  await home.start();
  return cases.map((one, at) => ({ ...one, verdict: verdictOn(one, `case-${at + 1}`, folders.project, home.env) }));
}

const [file] = parseArgs({ allowPositionals: true }).positionals;
if (file === undefined) throw new Error("Name a file of cases.");
const bench = new Bench(false);
printScores(await score(file, bench.home()).finally(() => bench.cleanUp()));
