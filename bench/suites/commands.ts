import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { openSync, statSync } from "node:fs";
import { join } from "node:path";
import { CLI_PATH } from "../../common/package.ts";
import { type Bench, type BenchHome } from "../harness.ts";
import { hookEvents } from "../inputs.ts";
import { elapsed, figure, interleave, report, reportRatio, timingOf, unit } from "../measure.ts";

async function reportRate(name: string, receipts: number, task: () => void): Promise<void> {
  const rounds: { units: number; ms: number }[] = [];
  while (rounds.length < 3) {
    const [baseline, ms] = [unit(), await elapsed(task)];
    rounds.push({ units: (receipts * 1000) / ms / baseline, ms });
  }
  const { median } = timingOf(rounds.map(({ ms }) => ms));
  report(name, timingOf(rounds.map(({ units }) => units)).median, "units", {}, `${figure(median)} ms`);
}

async function atHundredThousand(bench: Bench, home: BenchHome): Promise<void> {
  report("Disk for a receipt, details and indexes included", statSync(home.paths.store).size / 100_000 / 1024, "KB");
  await reportRate("verify, 100,000 receipts", 100_000, () => home.cli("verify"));
  report("verify, peak memory", home.peakMegabytes("verify"), "MB", { atMost: 150 });
  await reportRate("verify --full", 100_000, () => home.cli("verify", "--full"));
  report("verify --full, peak memory", home.peakMegabytes("verify", "--full"), "MB");
  const file = join(bench.folder(), "export.jsonl");
  spawnSync(process.execPath, [CLI_PATH, "export"], { env: home.env, stdio: ["ignore", openSync(file, "w")] });
  await reportRate("verify FILE", 100_000, () => home.cli("verify", file));
  await reportRate("export", 100_000, () => home.cli("export"));

  const others = [
    ["list"],
    ["list", "--all"],
    ["list", "--tool", "WebFetch"],
    ["list", "--status", "pending"],
    ["show", "50000"],
    ["secrets"],
    ["checkpoint"],
  ];
  for (const words of others)
    report(words.join(" "), (await interleave(3, { it: () => home.cli(...words) })).it.median, "ms");
  await home.start();
  for (const words of [
    ["daemon", "status"],
    ["key", "rotate"],
    ["forget", "50000"],
    ["forget", "--before", "180d"],
  ]) {
    report(words.join(" "), await elapsed(() => home.cli(...words)), "ms");
  }
  await home.stop();
}

async function atMillion(small: BenchHome, middle: BenchHome, large: BenchHome): Promise<void> {
  const compare = async (
    name: string,
    rounds: number,
    base: BenchHome,
    target: number,
    task: (home: BenchHome) => unknown,
  ): Promise<void> => {
    const timings = await interleave(rounds, { base: () => task(base), large: () => task(large) });
    reportRatio(
      `${name}, 1,000,000 over ${base === small ? "1,000" : "100,000"} receipts`,
      timings.large,
      timings.base,
      target,
    );
  };
  for (const name of ["verify", "export"]) {
    await compare(name, 3, middle, 11, (home) => home.cli(name));
    const [less, more] = [middle.peakMegabytes(name), large.peakMegabytes(name)];
    report(
      `${name}, peak memory, likewise`,
      more / less,
      "×",
      { atMost: 1.2 },
      `${figure(more)} MB against ${figure(less)} MB`,
    );
  }
  await compare("list", 15, small, 1.2, (home) => home.cli("list"));
  await compare("show", 15, small, 1.2, (home) => home.cli("show", "500"));
  await compare("Daemon start and stop", 10, small, 1.2, async (home) => (await home.start()).stop());
  await Promise.all([small.start(), large.start()]);
  const event = hookEvents(randomUUID(), "/home/dev/project", 1024).ending;
  await compare("The hook", 600, small, 1.2, (home) => home.hook(event));
}

export default async function commandsSuite(bench: Bench): Promise<void> {
  const middle = bench.filledHome(100_000);
  if (bench.large) await atMillion(bench.filledHome(1000), middle, bench.filledHome(1_000_000));
  await atHundredThousand(bench, middle);
}
