// The hook from spawn to exit, over `cat` on the same stdin. Each measure has a fresh daemon, and pauses between calls.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { builtFile } from "../../common/package.ts";
import type { Bench, BenchHome } from "../harness.ts";
import { CONTENTS, type Content, hookEvents } from "../inputs.ts";
import { describeTiming, report, reportRatio, type Timing, withPauses } from "../measure.ts";

const SIZES = [
  { kilobytes: 1, rounds: 100, target: 2.2 },
  { kilobytes: 100, rounds: 40, target: 2.5 },
  { kilobytes: 900, rounds: 20, target: 7 },
];
/** What a session's start sets going has ended by the time that a model makes its first call. */
const FIRST_CALL_MS = 1500;

type Timings = Record<"cat" | "start" | "ending", Timing>;

async function timeCalls(
  home: BenchHome,
  cwd: string,
  rounds: number,
  bytes: number,
  content?: Content,
): Promise<Timings> {
  const session = home.beginSession(cwd);
  const calls = Array.from({ length: rounds }, () => hookEvents(session, cwd, bytes, content));
  const event = (round: number, which: "start" | "ending"): Buffer => calls[round]?.[which] ?? Buffer.alloc(0);
  await sleep(FIRST_CALL_MS);
  return withPauses(rounds, {
    start: (round) => home.hook(event(round, "start")),
    ending: (round) => home.hook(event(round, "ending")),
    cat: (round) => home.cat(event(round, "ending")),
  });
}

async function besideLargeEvents(home: BenchHome, cwd: string): Promise<void> {
  const idle = await timeCalls(home, cwd, 50, 1024);
  const words = [builtFile("bench/load.js"), home.paths.home, "100000", `${30 * 1024 * 1024}`, "1", "1"];
  const sender = spawn(process.execPath, words, { stdio: "inherit" });
  const { ending } = await timeCalls(home, cwd, 200, 1024);
  if (!sender.kill()) throw new Error("The sender of large events ended early.");
  await once(sender, "exit");
  const name = "1 KB beside 30 MB events, p99 over the idle median";
  report(name, ending.p99 / idle.ending.median, "×", { atMost: 10 }, describeTiming(ending));
}

export default async function hookSuite(bench: Bench): Promise<void> {
  const cwd = bench.repository();
  for (const { kilobytes, rounds, target } of SIZES) {
    for (const content of kilobytes > 1 ? (Object.keys(CONTENTS) as Content[]) : (["source code"] as const)) {
      for (const root of bench.roots) {
        const home = await bench.home(root).setUp();
        const { start, ending, cat } = await timeCalls(home, cwd, rounds, kilobytes * 1024, content);
        await home.stop();
        if (kilobytes === 1) reportRatio(home.label("1 KB, a call to judge, over cat"), start, cat, target);
        reportRatio(home.label(`${kilobytes} KB of ${content}, over cat`), ending, cat, target);
      }
    }
  }
  await besideLargeEvents(await bench.home().setUp(), cwd);
}
