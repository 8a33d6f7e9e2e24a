import { type ChildProcess, execFileSync, fork, type SpawnSyncOptions, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { builtFile, CLI_PATH, NATIVE_HOOK } from "../common/package.ts";
import { daemonStatus, startDaemon, stopDaemon } from "../daemon/lifecycle/process.ts";
import { type Paths, pathsOf } from "../emitter-sdk/paths.ts";
import { Timed } from "./measure.ts";
import type { Spawn, Spawned } from "./spawner.ts";

/** Runs a program to its end, with its output thrown away. Throws unless it exits 0. */
export function run([program = "", ...words]: string[], options: SpawnSyncOptions = {}): string {
  const { status, stderr } = spawnSync(program, words, { stdio: ["pipe", "ignore", "pipe"], ...options });
  if (status !== 0) throw new Error(`${program} ${words.join(" ")} exited ${status}: ${stderr?.toString()}`);
  return stderr.toString();
}

/** A scratch home, under default settings. */
export class BenchHome {
  /** Stands for the user's home. */
  readonly folder: string;
  readonly paths: Paths;
  readonly env: NodeJS.ProcessEnv;
  pid = 0;
  #spawner: ChildProcess | undefined;

  constructor(folder: string) {
    this.folder = folder;
    this.paths = pathsOf(join(folder, "home"));
    this.env = { PATH: process.env.PATH, HOME: folder, RECEIPTS_HOME: this.paths.home };
  }

  async start(): Promise<this> {
    this.pid = (await startDaemon(this.paths)).status.pid;
    return this;
  }

  async stop(): Promise<void> {
    this.#spawner?.disconnect();
    this.#spawner = undefined;
    await stopDaemon(this.paths);
  }

  /** Runs `receipts ...words` as a whole process. */
  cli(...words: string[]): void {
    run([process.execPath, CLI_PATH, ...words], { env: this.env });
  }

  /** The peak memory of `receipts ...words`, in megabytes. */
  peakMegabytes(...words: string[]): number {
    const reporter = builtFile("bench/peak.js");
    const said = run([process.execPath, "--import", reporter, CLI_PATH, ...words], { env: this.env });
    return Number([...said.matchAll(/peak (\d+)/g)].at(-1)?.[1]) / 1024;
  }

  hook(event: Buffer): Promise<Timed> {
    return this.#timeSpawn(NATIVE_HOOK, event);
  }

  /** The baseline of a hook: `cat` on the same stdin. */
  cat(event: Buffer): Promise<Timed> {
    return this.#timeSpawn("/bin/cat", event);
  }

  async #timeSpawn(program: string, input: Buffer): Promise<Timed> {
    this.#spawner ??= fork(builtFile("bench/spawner.js"), {
      serialization: "advanced",
      execArgv: ["--jitless", "--no-expose-wasm", "--max-semi-space-size=1"],
    });
    this.#spawner.send({ program, env: this.env, input } satisfies Spawn);
    const [spawned]: Spawned[] = await once(this.#spawner, "message");
    if (spawned?.status !== 0) throw new Error(`${program} exited ${spawned?.status}.`);
    return new Timed(spawned.ms);
  }

  async receipts(): Promise<number> {
    return (await daemonStatus(this.paths))?.receipts ?? 0;
  }

  /** What the daemon holds now. */
  daemonMegabytes(): number {
    return Number(execFileSync("ps", ["-o", "rss=", "-p", `${this.pid}`])) / 1024;
  }
}

export class Bench {
  /** `--large` was given: take the measures at 1,000,000 receipts too, which need minutes and gigabytes. */
  readonly large: boolean;
  readonly #folders: string[] = [];
  readonly #homes: BenchHome[] = [];

  constructor(large: boolean) {
    this.large = large;
  }

  folder(): string {
    const folder = mkdtempSync(join(tmpdir(), "receipts-bench-"));
    this.#folders.push(folder);
    return folder;
  }

  /** An empty home. Its daemon is not running. */
  home(): BenchHome {
    const home = new BenchHome(this.folder());
    this.#homes.push(home);
    return home;
  }

  /**
   * A home with about this many receipts of ordinary work, spread over the last `days`. Its daemon is not running.
   * With `RECEIPTS_BENCH_CACHE` naming a folder, each such store is made once and copied from there.
   */
  filledHome(receipts: number, days = 365): BenchHome {
    const home = this.home();
    const fill = (target: string): string =>
      run([process.execPath, builtFile("bench/fill.js"), target, `${receipts}`, `${days}`]);
    const cache = process.env.RECEIPTS_BENCH_CACHE;
    if (cache === undefined) fill(home.paths.home);
    else {
      const cached = join(cache, `${receipts}-${days}`);
      if (!existsSync(cached)) {
        mkdirSync(cache, { recursive: true });
        fill(`${cached}.${process.pid}`);
        renameSync(`${cached}.${process.pid}`, cached);
      }
      cpSync(cached, home.paths.home, { recursive: true });
    }
    return home;
  }

  async cleanUp(): Promise<void> {
    for (const home of this.#homes) await home.stop();
    for (const folder of this.#folders) rmSync(folder, { recursive: true, force: true });
  }
}
