import { type ChildProcess, execFileSync, fork, type SpawnSyncOptions, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { builtFile, CLI_PATH, NATIVE_HOOK, PACKAGE_ROOT } from "../common/package.ts";
import { daemonStatus, stopDaemon } from "../daemon/lifecycle/process.ts";
import { type Paths, pathsOf } from "../emitter-sdk/paths.ts";
import { CONTENTS, hookPayload } from "./inputs.ts";
import { Timed } from "./measure.ts";
import type { Spawn, Spawned } from "./spawner.ts";

/** Runs a program to its end, with its output thrown away. Throws unless it exits 0. */
export function run([program = "", ...words]: string[], options: SpawnSyncOptions = {}): string {
  const { status, stderr } = spawnSync(program, words, { stdio: ["pipe", "ignore", "pipe"], ...options });
  if (status !== 0) throw new Error(`${program} ${words.join(" ")} exited ${status}: ${stderr?.toString()}`);
  return stderr.toString();
}

/** A scratch home, under default settings, for the package that is built in `root`. */
export class BenchHome {
  /** Stands for the user's home. */
  readonly folder: string;
  readonly paths: Paths;
  readonly env: NodeJS.ProcessEnv;
  readonly root: string;
  pid = 0;
  #spawner: ChildProcess | undefined;

  constructor(folder: string, root: string) {
    this.folder = folder;
    this.root = root;
    this.paths = pathsOf(join(folder, "home"));
    this.env = { PATH: process.env.PATH, HOME: folder, RECEIPTS_HOME: this.paths.home };
  }

  async start(): Promise<this> {
    this.cli("daemon", "start");
    this.pid = (await daemonStatus(this.paths))?.pid ?? 0;
    return this;
  }

  /** Its package's own copy of one of this package's files. */
  own(file: string): string {
    return join(this.root, relative(PACKAGE_ROOT, file));
  }

  /** The name of one of its measures. */
  label(name: string): string {
    return this.root === PACKAGE_ROOT ? name : "  the other build";
  }

  /** As a user begins: set up for an agent, with content on and a fresh daemon. */
  async setUp(agent = "claude-code"): Promise<this> {
    this.cli("setup", agent);
    return this.start();
  }

  /** Begins a session of Claude Code in a repository, as its first hook does. */
  beginSession(cwd: string): string {
    const id = randomUUID();
    const input = JSON.stringify(hookPayload("SessionStart", id, { cwd, source: "startup" }));
    run([this.paths.hook, "--start", "--reconcile"], { env: this.env, input, stdio: ["pipe", "ignore", "pipe"] });
    return id;
  }

  async stop(): Promise<void> {
    this.#spawner?.disconnect();
    this.#spawner = undefined;
    await stopDaemon(this.paths);
  }

  /** Runs `receipts ...words` as a whole process. */
  cli(...words: string[]): void {
    run([process.execPath, this.own(CLI_PATH), ...words], { env: this.env });
  }

  /** The peak memory of `receipts ...words`, in megabytes. */
  peakMegabytes(...words: string[]): number {
    const reporter = builtFile("bench/peak.js");
    const said = run([process.execPath, "--import", reporter, this.own(CLI_PATH), ...words], { env: this.env });
    return Number([...said.matchAll(/peak (\d+)/g)].at(-1)?.[1]) / 1024;
  }

  hook(event: Buffer): Promise<Timed> {
    return this.#timeSpawn(this.own(NATIVE_HOOK), event);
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
  /** This checkout, and then the one that `--against` names, which is built and is measured in the same run. */
  readonly roots: string[];
  readonly #folders: string[] = [];
  readonly #homes: BenchHome[] = [];

  constructor(large: boolean, against?: string) {
    this.large = large;
    this.roots = against === undefined ? [PACKAGE_ROOT] : [PACKAGE_ROOT, against];
  }

  folder(): string {
    const folder = mkdtempSync(join(tmpdir(), "receipts-bench-"));
    this.#folders.push(folder);
    return folder;
  }

  /** A git repository with one commit of this many small files. */
  repository(files = 200): string {
    const folder = this.folder();
    for (let file = 0; file < files; file += 1) {
      mkdirSync(join(folder, `part-${file % 50}`), { recursive: true });
      writeFileSync(join(folder, `part-${file % 50}`, `${file}.ts`), CONTENTS["source code"](2000));
    }
    const git = ["git", "-C", folder, "-c", "user.name=dev", "-c", "user.email=dev@example.com"];
    for (const words of [["init"], ["add", "--all"], ["commit", "--message", "Begin"]]) run([...git, ...words]);
    return folder;
  }

  /** An empty home. Its daemon is not running. */
  home(root = PACKAGE_ROOT): BenchHome {
    const home = new BenchHome(this.folder(), root);
    this.#homes.push(home);
    return home;
  }

  /**
   * A home with about this many receipts of ordinary work, spread over the last `days`. Its daemon is not running.
   * With `RECEIPTS_BENCH_CACHE` naming a folder, each such store is made once and copied from there.
   */
  filledHome(receipts: number, days = 365, root = PACKAGE_ROOT, extra?: "changes"): BenchHome {
    const home = this.home(root);
    const fill = (target: string): string =>
      run([process.execPath, home.own(builtFile("bench/fill.js")), target, `${receipts}`, `${days}`, extra ?? ""]);
    const cache = process.env.RECEIPTS_BENCH_CACHE;
    if (cache === undefined) fill(home.paths.home);
    else {
      const cached = join(
        cache,
        `${receipts}-${days}${extra ? `-${extra}` : ""}${root === PACKAGE_ROOT ? "" : "-other"}`,
      );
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
