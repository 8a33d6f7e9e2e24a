// A large pull request: one call that adds many files, and then many commits to a file that `main` changes too.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI_PATH } from "../../common/package.ts";
import { type Bench, run } from "../harness.ts";
import { elapsed, report } from "../measure.ts";
import { ScriptedAgent } from "../scripted-agent.ts";

export default async function reviewSuite(bench: Bench): Promise<void> {
  const [commits, files] = bench.large ? [300, 10_000] : [30, 1000];
  const [home, cwd] = [bench.home(), bench.folder()];
  home.cli("setup", "claude-code", "--no-start");
  await home.start();
  const sh = (command: string): string => run(["sh", "-ec", command], { cwd, env: home.env });
  sh("git init -qb main; git config user.name Dev; git config user.email dev@example.com; git config gc.auto 0");
  sh("seq 100 > code.txt; git add -A; git commit -qm First; git checkout -qb work");

  const agent = await ScriptedAgent.start(home, cwd);
  await agent.call("Bash", { command: "./generate" }, () => {
    for (let at = 0; at < files; at += 1) writeFileSync(join(cwd, `file-${at}.txt`), `${at}\n`);
    sh("git add -A; git commit -qm Generate");
  });
  for (let at = 0; at < commits; at += 1) {
    home.cli("daemon", "status");
    await agent.call("Bash", { command: "./work" }, () => sh(`echo ${at} >> code.txt; git commit -qam Work`));
  }
  await agent.end();

  const evidence = join(home.folder, "evidence.json");
  const timed = (...words: string[]): Promise<number> =>
    elapsed(() => run([process.execPath, CLI_PATH, ...words, "--commits", "main..work"], { cwd, env: home.env }));
  async function measure(history: string): Promise<void> {
    const name = `${commits} commits and ${files.toLocaleString("en")} files, ${history}`;
    report(`${name}: bundle --commits`, await timed("bundle", "--output", evidence), "ms");
    report(`${name}: verify --require-recorded`, await timed("verify", evidence, "--require-recorded"), "ms");
  }
  await measure("as made");
  sh("git checkout -q main; { echo 0; seq 100; } > code.txt; git commit -qam Theirs; git rebase -q main work");
  await measure("rebased");
}
