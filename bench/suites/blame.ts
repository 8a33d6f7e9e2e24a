// BLAME_SEED gives the first seed, and BLAME_CORPUS a folder whose files the edits take their lines from.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI_PATH, PACKAGE_ROOT } from "../../common/package.ts";
import { type Bench, type BenchHome, run } from "../harness.ts";
import { History } from "../history.ts";
import { type Corpus, corpusIn, editFiles, PERSON, repetitive } from "../history-edits.ts";
import { Score } from "../history-score.ts";
import { figure, interleave, report } from "../measure.ts";
import { Random } from "../random.ts";
import { ScriptedAgent } from "../scripted-agent.ts";

const SESSIONS = 8;

/** A file of real code with this many commits, each of one call. */
async function measureSpeed(home: BenchHome, cwd: string, commits: number, corpus: Corpus): Promise<void> {
  const random = new Random(commits);
  const file = { path: "code.ts", lines: corpus(random, 400).map((text) => ({ text, author: PERSON })) };
  const git = "git -c user.name=Dev -c user.email=dev@example.com";
  const commit = (): void => {
    editFiles([file], "", random, corpus);
    writeFileSync(join(cwd, file.path), file.lines.map(({ text }) => `${text}\n`).join(""));
    run(["sh", "-c", `git init -q && git add -A && ${git} commit -qm Work --allow-empty`], { cwd });
  };
  commit();
  const agent = await ScriptedAgent.start(home, cwd);
  for (let at = 0; at < commits; at += 1) await agent.call("Bash", { command: "./work" }, commit);
  await agent.end();
  const timed =
    (...words: string[]) =>
    (): string =>
      run(words, { cwd, env: home.env });
  const { ours, start, gits } = await interleave(20, {
    ours: timed(process.execPath, CLI_PATH, "blame", file.path),
    // The least that a command does which opens the store.
    start: timed(process.execPath, CLI_PATH, "show", "1", "--json"),
    gits: timed("git", "blame", file.path),
  });
  const [name, past] = [`${commits} commits, ${file.lines.length} lines`, ours.median - start.median];
  const detail = `${figure(past)} ms after a start of ${figure(start.median)}, against ${figure(gits.median)}`;
  report(`${name}: past its start, over git blame`, past / gits.median, "×", { atMost: 2 }, detail);
}

export default async function blameSuite(bench: Bench): Promise<void> {
  const home = bench.home();
  home.cli("setup", "claude-code", "--no-start", "--no-content");
  await home.start();
  const { BLAME_SEED: firstSeed = "1", BLAME_CORPUS: folder } = process.env;
  const corpora: Record<string, Corpus> = folder
    ? { [folder]: corpusIn(folder, /\.(?:c|h|go|java|js|md|py|rb|rs|ts|ya?ml)$/) }
    : {
        TypeScript: corpusIn(join(PACKAGE_ROOT, "daemon"), /\.ts$/),
        "the manual and its styles": corpusIn(join(PACKAGE_ROOT, "site/src"), /\.(?:md|css|astro)$/),
        "half boilerplate": repetitive,
      };
  for (const commits of folder ? [] : [10, 100, 500])
    await measureSpeed(home, bench.folder(), commits, corpusIn(join(PACKAGE_ROOT, "store"), /\.ts$/));
  for (const [name, corpus] of Object.entries(corpora)) {
    const score = new Score();
    for (let seed = Number(firstSeed); seed < Number(firstSeed) + (bench.large ? 20 : 5); seed += 1) {
      const history = new History(home, bench.folder(), seed, corpus);
      await history.play(SESSIONS);
      await score.add(history, home.paths);
    }
    report(`${name}: right`, (100 * score.right) / score.lines, "%", { atLeast: 98 }, `of ${score.lines} lines`);
    report(
      `${name}: the person's, given to an agent`,
      (100 * score.givenAway) / score.persons,
      "%",
      { atMost: 0.5 },
      `of ${score.persons} lines`,
    );
  }
}
