import { execFile } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";

const MANIFEST = createRequire(import.meta.url).resolve("tool-receipts/package.json");
const DRIVER = join(MANIFEST, "../../shared/claude-code/drive-claude.mjs");
const CLIENT = process.env.CLAUDE_BINARY ?? "";

/** Why the real client can't be run here, if it can't. */
export function obstacleToRealClient(): string | false {
  if (!CLIENT) return "CLAUDE_BINARY does not name a Claude Code client";
  if (!existsSync(DRIVER)) return "../shared/claude-code is absent";
  return process.platform !== "linux" && "the client can be cut off from the network only on Linux";
}

export interface ClientRun {
  home: string;
  project: string;
  /** `{ prompt?, turns: [{ name, input, id? } | { text } | [...parallel]], subagents?: { text: turns } }` */
  script: object;
  args?: string[];
  env?: Record<string, string>;
  /** A file for the bodies of the client's requests to the model. */
  requests?: string;
  before?: string;
}

export interface ClientResult {
  exitCode: number | null;
  timedOut: boolean;
  wallMs: number;
  calls: { id: string; name: string; result: { isError: boolean; content: unknown } | null }[];
  stdout: string;
  stderr: string;
}

/**
 * Runs Claude Code in `project`, as a user whose home is `home`, against a scripted model. Its tools really run,
 * so both must be scratch folders. It has a network of its own, with loopback only: Unix sockets reach across,
 * TCP ports do not, so `before` is a shell command that can start a server in there.
 */
export async function runRealClient(run: ClientRun): Promise<ClientResult> {
  const { home, project, script, args = [], env = {}, requests, before = "true" } = run;
  mkdirSync(home, { recursive: true });
  const scriptFile = join(home, "script.json");
  writeFileSync(scriptFile, JSON.stringify(script));
  const isolate = [
    process.getuid?.() === 0 ? "-n" : "-rn",
    "sh",
    "-ec",
    `ip link set lo up\n{\n${before}\n} >&2\nexec "$@"`,
  ];
  const options = ["--claude", CLIENT, "--project", project, "--home", home, "--script", scriptFile];
  for (const [name, value] of Object.entries(env)) options.push("--env", `${name}=${value}`);
  if (requests) options.push("--requests", requests);
  const { stdout } = await promisify(execFile)(
    "unshare",
    [...isolate, "sh", process.execPath, DRIVER, ...options, "--", ...args],
    { env: { PATH: process.env.PATH, HOME: home, ...env }, maxBuffer: Number.POSITIVE_INFINITY },
  );
  return JSON.parse(stdout);
}
