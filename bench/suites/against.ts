// This build beside the one that `--against` names. Each works on stores that it wrote itself.
import { statSync } from "node:fs";
import { PACKAGE_ROOT } from "../../common/package.ts";
import type { Bench, BenchHome } from "../harness.ts";
import { untilIndexed } from "../indexed.ts";
import { figure, interleave, report, Timed } from "../measure.ts";
import { SHAPES, writeTranscripts } from "./import.ts";
import { ingest } from "./ingest.ts";

type Task = (home: BenchHome) => unknown;

async function compare(
  name: string,
  rounds: number,
  [own, other]: BenchHome[],
  task: Task,
  atLeast?: number,
): Promise<void> {
  if (!own || !other) return;
  const { ours, theirs } = await interleave(rounds, { ours: () => task(own), theirs: () => task(other) });
  const detail = `${figure(ours.median)} ms against ${figure(theirs.median)} ms`;
  report(`${name}, times as fast`, theirs.median / ours.median, "×", { atLeast }, detail);
}

async function firstImport(bench: Bench, { root }: BenchHome, shape: (typeof SHAPES)[number]): Promise<Timed> {
  const home = await bench.home(root).start();
  writeTranscripts(home, shape);
  const start = performance.now();
  home.cli("import");
  const timed = new Timed(performance.now() - start);
  await home.stop();
  return timed;
}

/** This build indexes a burst afterwards. That is not timed, and must not slow the other's turn. */
async function burst(home: BenchHome): Promise<Timed> {
  const timed = new Timed(50_000_000 / ingest(home, 50_000));
  if (home.root === PACKAGE_ROOT) await untilIndexed(home.paths);
  return timed;
}

export default async function againstSuite(bench: Bench): Promise<void> {
  if (bench.roots.length < 2) return console.log("Skipped: --against names no other checkout.");
  const filled = (receipts: number): BenchHome[] => bench.roots.map((root) => bench.filledHome(receipts, 365, root));
  const small = filled(1000);
  await compare("list, 1,000 receipts", 30, small, (home) => home.cli("list"), 1.4);

  const middle = filled(100_000);
  const [ours = 0, theirs = 0] = middle.map(({ paths }) => statSync(paths.store).size / 100_000);
  report("Disk for a receipt", ours / theirs, "×", { atMost: 1 }, `${figure(ours)} bytes against ${figure(theirs)}`);
  await compare("verify, 100,000 receipts", 7, middle, (home) => home.cli("verify"), 1.5);
  await compare("verify --full", 3, middle, (home) => home.cli("verify", "--full"), 1.2);
  if (bench.large) {
    await compare("report --all, 1,000,000 receipts", 3, filled(1_000_000), (home) => home.cli("report", "--all"), 10);
  }
  for (const shape of SHAPES) {
    await compare(`First import, ${shape.name}`, 3, small, (home) => firstImport(bench, home, shape), 2);
  }

  const running = await Promise.all(bench.roots.map((root) => bench.home(root).start()));
  await compare("50,000 events of the library", 5, running, burst, 1);
}
