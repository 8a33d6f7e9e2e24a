// A scratch home with the built daemon, hook and command in it. `npm run build` comes first.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readdirSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import processOnSpawn from "process-on-spawn";
import type { Test } from "tap";
import { readBytesIfPresent } from "../common/files.ts";
import { connect } from "../emitter-sdk/index.ts";
import { type Paths, pathsOf } from "../emitter-sdk/paths.ts";
import { Database } from "../store/database.ts";
import { ROOT } from "./shared.ts";

// tap would load its own tracing into every program that a test starts, which slows them and changes their environment.
processOnSpawn.removeAllListeners();

export const CLI = join(ROOT, "dist/cli/main.js");
const NATIVE_HOOK = join(ROOT, `dist/native/${process.platform}-${process.arch}/receipts-hook`);
export const HOOK = existsSync(NATIVE_HOOK) ? [NATIVE_HOOK] : [process.execPath, join(ROOT, "dist/hook/main.js")];

export async function run([program = "", ...args]: string[], options: { env?: any; input?: any; cwd?: string } = {}) {
  const child = spawn(program, args, { env: options.env, cwd: options.cwd });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  child.stdin.on("error", () => {}).end(options.input);
  const [code] = await once(child, "close");
  return { code: code as number, ...output };
}

/** Polls until `look` gives something truthy. One that starts a program is left more time, since it takes a core. */
export async function until<Value>(look: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; ) {
    const started = Date.now();
    const value = await look();
    if (value) return value;
    await sleep(Math.max(25, Math.min(2 * (Date.now() - started), 500)));
  }
  throw new Error(`never came true: ${look.toString()}`);
}

export const jsonLines = (text: string): any[] => text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));

export class Home {
  /** A scratch folder, which is also `HOME`. The receipts' home is inside it. */
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "receipts-")));
  readonly paths: Paths = pathsOf(join(this.folder, "home"));
  readonly env: Record<string, string | undefined> = {
    PATH: process.env.PATH,
    HOME: this.folder,
    RECEIPTS_HOME: this.paths.home,
  };
  daemon: ChildProcess | undefined;
  log = "";

  constructor(t: Test) {
    t.teardown(async () => {
      await this.stop("SIGKILL");
      // What a hook started in the background may still be writing there.
      await rm(this.folder, { recursive: true, force: true, maxRetries: 10 });
    });
  }

  /** A home whose daemon is running. */
  static async started(t: Test) {
    const home = new Home(t);
    await home.start();
    return home;
  }

  /** Another home with the same files, for a test that will change them. */
  copy(t: Test) {
    const home = new Home(t);
    cpSync(this.paths.home, home.paths.home, { recursive: true });
    return home;
  }

  async start() {
    const daemon = spawn(process.execPath, [CLI, "daemon", "run"], {
      env: this.env,
      stdio: ["ignore", "ignore", "pipe"],
    });
    this.daemon = daemon;
    const from = this.log.length;
    await new Promise<void>((resolve, reject) => {
      daemon.stderr.on("data", (text) => (this.log += text).includes("Recording in", from) && resolve());
      daemon.on("close", () => reject(new Error(this.log.slice(from))));
    });
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    const { daemon } = this;
    this.daemon = undefined;
    if (daemon?.exitCode === null && daemon.signalCode === null && daemon.kill(signal)) await once(daemon, "close");
  }

  /** Runs `receipts ...args`. */
  cli(...args: string[]) {
    return run([process.execPath, CLI, ...args], { env: this.env, cwd: this.folder });
  }

  /** Runs the hook on a Claude Code event, in session `s1` unless it names another. */
  hook(event: object | string | Buffer) {
    const isRaw = typeof event === "string" || Buffer.isBuffer(event);
    const input = isRaw ? event : JSON.stringify({ session_id: "s1", cwd: "/home/dev/project", ...event });
    return run(HOOK, { env: this.env, input });
  }

  connect(options = {}) {
    return connect({ home: this.paths.home, ...options });
  }

  configure(toml: string) {
    writeFileSync(this.paths.config, toml);
  }

  /** Runs a statement on the store, as someone with a SQLite shell would. */
  async sql(sql: string, parameters: any[] = []) {
    const database = await Database.open(this.paths.store, "write");
    return database.all<any>(sql, parameters).finally(() => database.close());
  }

  /** Every `{receipt, details}`, with `runtime` and `subject` as short cuts. */
  async entries() {
    const rows = await this.sql(
      "SELECT r.body, d.body AS details FROM receipts r LEFT JOIN details d USING (sequence)",
    );
    return rows.map(({ body, details }) => {
      const receipt = JSON.parse(body);
      const kept = details?.trim() ? JSON.parse(details) : null;
      return { receipt, details: kept, runtime: receipt.issuer.runtime, subject: receipt.credentialSubject };
    });
  }

  async list(...args: string[]) {
    return jsonLines((await this.cli("list", "--json", ...args)).stdout);
  }

  async verify(...args: string[]) {
    const { code, stdout, stderr } = await this.cli("verify", "--json", ...args);
    return { code, stderr, ...JSON.parse(stdout || "{}") };
  }

  /** The bytes of every file under the home, and the log, as one string. */
  everything() {
    const files = readdirSync(this.paths.home, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    // A running daemon may have removed a draft or a journal since it was listed.
    const texts = files.map((file) => readBytesIfPresent(join(file.parentPath, file.name))?.toString("latin1"));
    return [this.log, ...texts].join("\n");
  }
}
