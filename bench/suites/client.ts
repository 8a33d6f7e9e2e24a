// What all of a tool call's hooks cost together, under the real Claude Code client and a scripted model.
import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { obstacleToRealClient, runRealClient } from "../../test-support/real-client.ts";
import type { Bench } from "../harness.ts";
import { report, reportRatio, type Timing, timingOf } from "../measure.ts";
import { warmUp } from "../warm-up.ts";

const SESSIONS = 8;
const CALLS = 40;
/** Each prints the time, so the step from one result to the next is one whole turn of the client. */
const TURNS = Array.from({ length: CALLS }, (_, call) => ({
  name: "Bash",
  input: { command: "date +%s%N", description: `Call ${call}` },
}));

const settingsIn = (home: string): string => join(home, ".claude", "settings.json");

/** The same hooks, each running `true`: what the client itself spends on having them. */
function copyWithEmptyHooks(from: string, to: string): void {
  const settings = JSON.parse(readFileSync(settingsIn(from), "utf8"));
  mkdirSync(dirname(settingsIn(to)));
  writeFileSync(
    settingsIn(to),
    JSON.stringify(settings, (key, value) => (key === "command" ? "/bin/true" : value)),
  );
}

interface Session {
  /** The milliseconds from each call to the next. */
  steps: number[];
  wallMs: number;
}

async function session(home: string): Promise<Session> {
  const { exitCode, calls, wallMs, stderr } = await runRealClient({
    home,
    project: join(home, "project"),
    script: { turns: TURNS },
    args: ["--allowedTools", "Bash"],
  });
  const times = calls.map(({ result }) => Number(/\d{19}/.exec(JSON.stringify(result))?.[0]) / 1e6);
  if (exitCode !== 0 || times.length !== CALLS || times.some(Number.isNaN)) {
    throw new Error(`The client did not run its calls: ${stderr}`);
  }
  return { steps: times.slice(1).map((time, index) => time - (times[index] ?? 0)), wallMs };
}

export default async function clientSuite(bench: Bench): Promise<void> {
  const obstacle = obstacleToRealClient();
  if (obstacle) return console.log(`Skipped: ${obstacle}.`);

  const recording = await bench.home().start();
  recording.cli("setup", "claude-code");
  await warmUp(recording, randomUUID());
  const [bare, idle] = [bench.folder(), bench.folder()];
  copyWithEmptyHooks(recording.folder, idle);

  const before = await recording.receipts();
  const [none, empty, hooked]: [Session[], Session[], Session[]] = [[], [], []];
  for (let round = 0; round < SESSIONS; round += 1) {
    none.push(await session(bare));
    empty.push(await session(idle));
    hooked.push(await session(recording.folder));
  }
  const receipts = (await recording.receipts()) - before;
  if (receipts < 2 * CALLS * SESSIONS) throw new Error(`The calls got only ${receipts} receipts.`);

  const call = (sessions: Session[]): Timing => timingOf(sessions.flatMap(({ steps }) => steps));
  const whole = (sessions: Session[]): Timing => timingOf(sessions.map(({ wallMs }) => wallMs));
  reportRatio("A Bash call with all hooks, over one with none", call(hooked), call(none));
  report("  the hooks add", call(hooked).median - call(none).median, "ms");
  report("  hooks that do nothing add", call(empty).median - call(none).median, "ms");
  reportRatio(`A session of ${CALLS} calls, over one with no hooks`, whole(hooked), whole(none));
}
