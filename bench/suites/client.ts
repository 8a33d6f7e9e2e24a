// What all of a tool call's hooks cost together, under each real client and a scripted model.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLIENTS, type ClientName, obstacleToRealClient, runRealClient } from "../../test-support/real-client.ts";
import type { Bench } from "../harness.ts";
import { figure, PAUSE_MS, report, timingOf } from "../measure.ts";

/** Gemini CLI takes a longer run of like calls for a loop. */
const CALLS = 25;
/** The step from one printed time to the next is one whole turn of the client. Only Claude Code's is so quick as to need a pause. */
const COMMAND = "date +%s%N";

/** The milliseconds from each call to the next. */
async function stepsOf(agent: ClientName, home: string, project: string): Promise<number[]> {
  const turns = Array.from({ length: CALLS }, (_, call) => CLIENTS[agent].shell(`${COMMAND} # ${call}`));
  const { exitCode, calls, stderr } = await runRealClient({
    agent,
    home,
    project,
    script: { turns, pauseMs: PAUSE_MS },
  });
  const times = calls.map(({ result }) => Number(/\d{19}/.exec(JSON.stringify(result))?.[0]) / 1e6);
  if (exitCode !== 0 || times.length !== CALLS || times.some(Number.isNaN)) {
    throw new Error(`The client did not run its calls: ${stderr}`);
  }
  return times.slice(1).map((time, index) => time - (times[index] ?? 0));
}

/** A home in which Claude Code runs `true` before a call, after it, and after its batch. */
function withEmptyHooks(home: string): string {
  const hook = [{ hooks: [{ type: "command", command: "/bin/true", args: [] }] }];
  mkdirSync(join(home, ".claude"));
  const settings = { hooks: { PreToolUse: hook, PostToolUse: hook, PostToolBatch: hook } };
  writeFileSync(join(home, ".claude", "settings.json"), JSON.stringify(settings));
  return home;
}

async function recordedSteps(bench: Bench, root: string, agent: ClientName, project: string): Promise<number[]> {
  const home = await bench.home(root).setUp(agent);
  const steps = await stepsOf(agent, home.folder, project);
  const receipts = await home.receipts();
  if (receipts < 2 * CALLS) throw new Error(`The calls got only ${receipts} receipts.`);
  await home.stop();
  return steps;
}

/** For each way to run a session, by how many milliseconds its median call is slower than one with no hooks. */
async function addedBy(
  rounds: number,
  bare: () => Promise<number[]>,
  ways: (() => Promise<number[]>)[],
): Promise<number[]> {
  const runs = [bare, ...ways].map((way) => ({ way, steps: [] as number[] }));
  for (let round = 0; round < rounds; round += 1) for (const { way, steps } of runs) steps.push(...(await way()));
  const [none = 0, ...others] = runs.map(({ steps }) => timingOf(steps).median);
  return others.map((median) => median - none);
}

async function underClaudeCode(bench: Bench, project: string): Promise<void> {
  const agent = "claude-code";
  const [empty = 0, ...added] = await addedBy(10, () => stepsOf(agent, bench.folder(), project), [
    () => stepsOf(agent, withEmptyHooks(bench.folder()), project),
    ...bench.roots.map((root) => () => recordedSteps(bench, root, agent, project)),
  ]);
  for (const [at, ms] of added.entries()) {
    const name = at === 0 ? `${agent}: over three hooks that do nothing` : "  the other build";
    report(name, ms / empty, "×", { atMost: 1.1 }, `adds ${figure(ms)} ms against ${figure(empty)} ms`);
  }
}

export default async function clientSuite(bench: Bench): Promise<void> {
  const [project, [root = ""]] = [bench.repository(), bench.roots];
  for (const agent of Object.keys(CLIENTS) as ClientName[]) {
    const obstacle = obstacleToRealClient(agent);
    if (obstacle) console.log(`${agent} is skipped: ${obstacle}.`);
    else if (agent === "claude-code") await underClaudeCode(bench, project);
    else {
      const bare = (): Promise<number[]> => stepsOf(agent, bench.folder(), project);
      const [added = 0] = await addedBy(2, bare, [() => recordedSteps(bench, root, agent, project)]);
      report(`${agent}: the hooks add to a call`, added, "ms");
    }
  }
}
