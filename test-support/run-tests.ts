// `npm test [-- FILE...]`: runs each test file in a process of its own, and prints TAP. adr/tests-are-bundled.md says why.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { open } from "node:fs/promises";
import { availableParallelism, cpus } from "node:os";
import { relative, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import t from "tap";
import { buildTests, bundleOf } from "./build-tests.ts";
import { filesIn } from "./files.ts";
import { ROOT } from "./shared.ts";

const CORES = availableParallelism();
const MOST_AT_ONCE = Number(process.env.TAP_JOBS ?? 3 * CORES);
const FILE_TIMEOUT_SECONDS = Number(process.env.TAP_TIMEOUT ?? 240);
const LOOK_MS = 200;
/** These go first, so that none is left to run alone at the end. */
const LONG = /real-client|other-agents|lifetime|verifier|witnesses|outbox|^test-support/;

async function runFile(file: string) {
  // Not a pipe, which a process that a failed test has left behind would hold open.
  const output = await open(`${bundleOf(file)}.tap`, "w+");
  const child = spawn(process.execPath, ["--enable-source-maps", bundleOf(file)], {
    cwd: ROOT,
    env: { ...process.env, TAP_TIMEOUT: `${FILE_TIMEOUT_SECONDS}`, TAP_CHILD_ID: "0" },
    stdio: ["ignore", output.fd, "inherit"],
    // tap's own timer, which says what was still running, has the first turn.
    timeout: (FILE_TIMEOUT_SECONDS + 10) * 1000,
    killSignal: "SIGKILL",
  });
  const [code, signal] = await once(child, "exit");
  await t.stdin(file, { tapStream: output.createReadStream({ start: 0 }), diagnostic: false });
  if (code !== 0) t.fail(`${file} ended with ${signal ?? code}`, { diagnostic: false });
}

const idleMs = () => cpus().reduce((sum, { times }) => sum + times.idle, 0);

/** Whether half a core has nothing to do for a moment. */
async function isCoreIdle() {
  const before = idleMs();
  await sleep(LOOK_MS);
  return idleMs() - before >= LOOK_MS / 2;
}

/** One file for each core, and more while those only wait. */
async function runFiles(files: string[]) {
  const running = new Set<Promise<unknown>>();
  for (const file of files) {
    while (running.size >= MOST_AT_ONCE) await Promise.race(running);
    while (running.size >= CORES && !(await Promise.race([isCoreIdle(), ...running])));
    const run = runFile(file).then(() => void running.delete(run));
    running.add(run);
  }
  await Promise.all(running);
}

const fromRoot = (path: string) => relative(ROOT, resolve(path));
const all = filesIn(ROOT, /\.test\.ts$/).map(fromRoot);
const named = process.argv.slice(2).map(fromRoot);
const unknown = named.find((file) => !all.includes(file));
if (unknown !== undefined) throw new Error(`${unknown} is not a test file.`);
// unit.test.ts runs the other unit tests.
const files = named.length > 0 ? named : all.filter((file) => !file.endsWith(".unit.test.ts"));

await buildTests(all);
t.setTimeout(0);
await runFiles(files.sort((one, other) => Number(LONG.test(other)) - Number(LONG.test(one))));
t.end();
