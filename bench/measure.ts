import { generateKeyPairSync, sign, verify } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

/** Milliseconds. */
export interface Timing {
  median: number;
  p99: number;
}

export function timingOf(samples: number[]): Timing {
  const sorted = samples.toSorted((one, other) => one - other);
  const at = (share: number): number =>
    sorted[Math.min(Math.floor(sorted.length * share), sorted.length - 1)] ?? Number.NaN;
  return { median: at(0.5), p99: at(0.99) };
}

/** What a task returns if it was timed elsewhere. */
export class Timed {
  readonly ms: number;

  constructor(ms: number) {
    this.ms = ms;
  }
}

export async function elapsed(task: () => unknown): Promise<number> {
  const start = performance.now();
  const result = await task();
  return result instanceof Timed ? result.ms : performance.now() - start;
}

/** Runs the tasks in turn, round after round, so that a change in the machine's speed hits all alike. By default a tenth is warm-up. */
export async function interleave<Name extends string>(
  rounds: number,
  tasks: Record<Name, (round: number) => unknown>,
  { warmUp, pauseMs } = { warmUp: Math.ceil(rounds / 10), pauseMs: 0 },
): Promise<Record<Name, Timing>> {
  const runs = Object.entries<(round: number) => unknown>(tasks).map(([name, task]) => ({
    name,
    task,
    samples: [] as number[],
  }));
  for (let round = 0; round < warmUp + rounds; round += 1) {
    for (const { task, samples } of runs) {
      if (pauseMs > 0) await sleep(pauseMs);
      samples.push(await elapsed(() => task(round)));
    }
  }
  return Object.fromEntries(runs.map(({ name, samples }) => [name, timingOf(samples.slice(warmUp))])) as Record<
    Name,
    Timing
  >;
}

/** An agent's calls are at least this far apart. By then the processor's caches have gone cold. */
export const PAUSE_MS = 50;

/** `interleave` as an agent meets us: with a pause before each call, and no call left out as warm-up. */
export function withPauses<Name extends string>(
  rounds: number,
  tasks: Record<Name, (round: number) => unknown>,
): Promise<Record<Name, Timing>> {
  return interleave(rounds, tasks, { warmUp: 0, pauseMs: PAUSE_MS });
}

/** One unit: a thread's rate of `node:crypto` Ed25519 verifications of 1.2 KB, in a second. */
export function unit(): number {
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  const message = Buffer.alloc(1200, "receipt");
  const signature = sign(null, message, privateKey);
  const count = 4000;
  const start = performance.now();
  for (let done = 0; done < count; done += 1) verify(null, message, publicKey, signature);
  return (count * 1000) / (performance.now() - start);
}

export function figure(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: value >= 1000 ? 4 : 3 });
}

export function describeTiming({ median, p99 }: Timing): string {
  return `${figure(median)} ms (p99 ${figure(p99)})`;
}

export interface Target {
  atMost?: number;
  atLeast?: number;
}

/** Prints one measure, and whether it meets its target. */
export function report(
  name: string,
  value: number,
  unitName: string,
  { atMost, atLeast }: Target = {},
  detail = "",
): void {
  const isMet = value <= (atMost ?? Number.POSITIVE_INFINITY) && value >= (atLeast ?? 0);
  const bound = atMost === undefined ? atLeast !== undefined && `≥ ${atLeast}` : `≤ ${atMost}`;
  const target = bound ? `${bound} ${isMet ? "met" : "MISSED"}` : "";
  console.log(
    `${name.padEnd(58)} ${`${figure(value)} ${unitName}`.padEnd(16)} ${target.padEnd(14)} ${detail}`.trimEnd(),
  );
}

/** Prints a timing as a multiple of its baseline's median. */
export function reportRatio(name: string, timing: Timing, baseline: Timing, atMost?: number): void {
  report(
    name,
    timing.median / baseline.median,
    "×",
    { atMost },
    `${describeTiming(timing)} against ${describeTiming(baseline)}`,
  );
}
