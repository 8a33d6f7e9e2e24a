import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { builtFile } from "../../common/package.ts";
import { type Bench, type BenchHome, run } from "../harness.ts";
import { figure, report, timingOf, unit } from "../measure.ts";

const IDLE_SECONDS = 10;

/** Durable receipts a second. */
export function ingest(home: BenchHome, events: number, bytes = 1024, emitters = 16, inFlight = 32): number {
  const numbers = [events, bytes, emitters, inFlight].map(String);
  return (
    (events * 1000) / Number(run([process.execPath, home.own(builtFile("bench/load.js")), home.paths.home, ...numbers]))
  );
}

/** How often any thread of a process has been switched in. Linux only. */
function wakeUps(pid: number): number {
  const statuses = readdirSync(`/proc/${pid}/task`).map((task) =>
    readFileSync(`/proc/${pid}/task/${task}/status`, "utf8"),
  );
  return [...statuses.join().matchAll(/ctxt_switches:\s+(\d+)/g)].reduce((sum, [, count]) => sum + Number(count), 0);
}

/** The daemon and the workspace recorder, which is the one other process that has the home in its arguments. */
function megabytesOfBoth(home: BenchHome): number {
  const processes = execFileSync("ps", ["-A", "-ww", "-o", "rss=,args="], { encoding: "utf8" }).split("\n");
  const recorder = processes.find((line) => line.includes("recorder") && line.includes(home.paths.home));
  if (recorder === undefined) throw new Error("The workspace recorder does not run.");
  return home.daemonMegabytes() + Number.parseInt(recorder, 10) / 1024;
}

async function idling(home: BenchHome, when: string): Promise<void> {
  // Meanwhile workers end, and Node collects its garbage a few times.
  await sleep(60_000);
  const daemon = `the daemon has ${figure(home.daemonMegabytes())} MB`;
  report(`Daemon and recorder, idle ${when}`, megabytesOfBoth(home), "MB", { atMost: 150 }, daemon);
  if (process.platform !== "linux") return;
  const before = wakeUps(home.pid);
  await sleep(IDLE_SECONDS * 1000);
  report("The daemon's wake-ups when idle, all threads", (wakeUps(home.pid) - before) / IDLE_SECONDS, "/s");
}

export default async function ingestSuite(bench: Bench): Promise<void> {
  const home = await bench.home().setUp();
  home.beginSession(bench.repository(2000));
  await idling(home, "in an open session");

  const rounds = Array.from({ length: bench.large ? 20 : 5 }, () => {
    const [baseline, rate] = [unit(), ingest(home, 50_000)];
    return { units: rate / baseline, rate, megabytes: home.daemonMegabytes() };
  });
  const median = (values: number[]): number => timingOf(values).median;
  const detail = `${figure(median(rounds.map(({ rate }) => rate)))} receipts/s`;
  report("Library, 16 emitters with 32 in flight, 1 KB", median(rounds.map(({ units }) => units)), "units", {}, detail);
  const memory = rounds.map(({ megabytes }) => megabytes);
  report(
    `The daemon after ${figure(rounds.length * 50_000)} events`,
    memory.at(-1) ?? 0,
    "MB",
    {},
    `after each 50,000: ${memory.map(Math.round).join(" ")}`,
  );
  report("Library, one call at a time, 1 KB", 1000 / ingest(home, 3000, 1024, 1, 1), "ms");
  report("Library, one call at a time, 30 MB", 1000 / ingest(home, 8, 30 * 1024 * 1024, 1, 1), "ms");
  await idling(home, "after all that");
}
