import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { builtFile } from "../../common/package.ts";
import { type Bench, type BenchHome } from "../harness.ts";
import { CONTENTS, type Content, hookEvent } from "../inputs.ts";
import { describeTiming, interleave, report, reportRatio, type Timing } from "../measure.ts";
import { warmUp } from "../warm-up.ts";

const SIZES = [
  { kilobytes: 1, rounds: 400, target: 2.5 },
  { kilobytes: 100, rounds: 150, target: 3.5 },
  { kilobytes: 900, rounds: 40, target: 14 },
];

/** The hook from spawn to exit, and `cat` on the same stdin. */
export function timeHook(
  home: BenchHome,
  rounds: number,
  event: () => Buffer,
): Promise<Record<"hook" | "cat", Timing>> {
  const events = Array.from({ length: Math.ceil(rounds * 1.1) + 1 }, event);
  return interleave(rounds, {
    cat: (round) => home.cat(events[round] ?? event()),
    hook: (round) => home.hook(events[round] ?? event()),
  });
}

async function besideLargeEvents(home: BenchHome, session: string, idle: Timing): Promise<void> {
  const words = [builtFile("bench/load.js"), home.paths.home, "100000", `${30 * 1024 * 1024}`, "1", "1"];
  const sender = spawn(process.execPath, words, { stdio: "inherit" });
  await sleep(3000);
  const { hook } = await timeHook(home, 1500, () => hookEvent("PostToolUse", session, 1024));
  if (!sender.kill()) throw new Error("The sender of large events ended early.");
  await once(sender, "exit");
  report(
    "1 KB beside 30 MB events, p99 over the idle median",
    hook.p99 / idle.median,
    "×",
    { atMost: 10 },
    describeTiming(hook),
  );
}

export default async function hookSuite(bench: Bench): Promise<void> {
  const home = await bench.home().start();
  const session = randomUUID();
  const fresh = await timeHook(home, 200, () => hookEvent("PreToolUse", session, 1024));
  reportRatio("1 KB, a daemon's first 200 calls, over cat", fresh.hook, fresh.cat);
  await warmUp(home, session);

  const start = await timeHook(home, 400, () => hookEvent("PreToolUse", session, 1024));
  reportRatio("1 KB, a call to judge, over cat", start.hook, start.cat, 2.5);
  for (const { kilobytes, rounds, target } of SIZES) {
    for (const content of Object.keys(CONTENTS) as Content[]) {
      const { hook, cat } = await timeHook(home, rounds, () =>
        hookEvent("PostToolUse", session, kilobytes * 1024, content),
      );
      reportRatio(`${kilobytes} KB of ${content}, over cat`, hook, cat, target);
    }
  }
  await besideLargeEvents(home, session, start.hook);
}
