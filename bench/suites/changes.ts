import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { poll } from "../../common/poll.ts";
import { awaitLooks } from "../../features/changes/index.ts";
import { type Bench, type BenchHome, run } from "../harness.ts";
import { describeTiming, elapsed, interleave, report, reportRatio, Timed, type Timing } from "../measure.ts";
import { ScriptedAgent } from "../scripted-agent.ts";

const FILES_PER_FOLDER = 25;
/** An agent's calls are at least so far apart, unless they are of one batch. */
const PAUSE_MS = 50;
/** By then the daemon has given back what a busy spell took. */
const IDLE_MS = 35_000;

function makeRepository(root: string, files: number): void {
  for (let at = 0; at < files; at += 1) {
    const folder = join(root, `part-${Math.floor(at / 1000)}`, `${Math.floor(at / FILES_PER_FOLDER)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${at}.ts`), `export const value = ${at};\n`.repeat(20));
  }
  const commit = "git -c user.name=Dev -c user.email=dev@example.com -c gc.auto=0 commit -qm First";
  run(["sh", "-c", `git init -q && sleep 1 && git -c core.bigFileThreshold=1 add -A && ${commit}`], { cwd: root });
}

const reportTiming = (name: string, timing: Timing): void =>
  report(name, timing.median, "ms", {}, describeTiming(timing));

function recorderOf({ env }: BenchHome): string | undefined {
  return readdirSync(env.TMPDIR ?? "")[0]?.split("-")[3];
}

async function measureIn(home: BenchHome, bare: BenchHome, root: string, name: string): Promise<void> {
  const file = join(root, "part-0/0/0.ts");
  const edit = (): void => appendFileSync(file, "edited\n");
  const began = performance.now();
  const agent = await ScriptedAgent.start(home, root);
  report(`${name}: a session's start, with the recorder's own`, performance.now() - began, "ms");
  const unwatched = await ScriptedAgent.start(bare, root);

  const looked = async (tool: string, input: object): Promise<Timed> => {
    await agent.call(tool, input, edit);
    return new Timed(await elapsed(() => awaitLooks(home.paths)));
  };
  const heldUp = async (caller: ScriptedAgent, command: string): Promise<Timed> => {
    const start = performance.now();
    let ms = 0;
    await caller.call("Bash", { command }, () => (ms = performance.now() - start));
    await awaitLooks(home.paths);
    return new Timed(ms);
  };
  const timings = await interleave(20, {
    command: () => looked("Bash", { command: "./generate" }),
    edit: () => looked("Edit", { file_path: file }),
    atOnce: () => agent.call("Bash", { command: "./generate" }, edit).then(() => heldUp(agent, "./generate")),
    reading: () => agent.call("Bash", { command: "./generate" }, edit).then(() => heldUp(agent, "ls")),
    ordinary: () => sleep(PAUSE_MS).then(() => heldUp(agent, "npm run generate")),
    unwatched: () => sleep(PAUSE_MS).then(() => heldUp(unwatched, "npm run generate")),
  });
  reportTiming(`${name}: a look after a command, until signed`, timings.command);
  reportTiming(`${name}: a look after an edit, until signed`, timings.edit);
  reportTiming(`${name}: a command right after another waits`, timings.atOnce);
  reportTiming(`${name}: one that only reads`, timings.reading);
  reportRatio(`${name}: one after a pause, over no recorder`, timings.ordinary, timings.unwatched);

  await sleep(IDLE_MS);
  const recorder = Number(execFileSync("ps", ["-o", "rss=", "-p", recorderOf(home) ?? ""])) / 1024;
  const detail = `the recorder has ${Math.round(recorder)}`;
  report(`${name}: daemon and recorder, idle`, home.daemonMegabytes() + recorder, "MB", { atMost: 150 }, detail);
  await Promise.all([agent.end(), unwatched.end()]);
  await poll(() => recorderOf(home) === undefined, 50);
}

export default async function changesSuite(bench: Bench): Promise<void> {
  const [home, bare] = [bench.home(), bench.home()];
  home.env.TMPDIR = bench.folder();
  for (const one of [home, bare]) {
    one.cli("setup", "claude-code", "--no-start");
    await one.start();
  }
  // Its hooks can't start a recorder.
  run(["rm", bare.paths.launcher]);
  for (const files of [2000, 100_000]) {
    const root = bench.folder();
    makeRepository(root, files);
    await measureIn(home, bare, root, `${files.toLocaleString("en")} files`);
    if (files > 2000) continue;
    run(["sh", "-c", "head -c 1073741824 /dev/zero > disk.img"], { cwd: root });
    await measureIn(home, bare, root, "and 1 GB untracked");
  }
}
