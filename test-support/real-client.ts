// Runs an agent's real client against a scripted model. `npm install --prefix DIR` puts the clients in a folder, and
// RECEIPTS_CLIENTS names it. Their drivers lie beside the checkout.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { PACKAGE_ROOT } from "../common/package.ts";

/** Copilot CLI unpacks 235 MB into its cache at its first start, and compiles them. */
const CACHE = join(PACKAGE_ROOT, ".tap/clients");
const PLATFORM = `${process.platform}-${process.arch}`;

/** Two sandboxes that run at once must not both make and remove their mount points in /tmp. */
export const CODEX_SANDBOX = ["-s", "workspace-write", "-c", "sandbox_workspace_write.exclude_slash_tmp=true"];

/** `args` let a client run its tools and hooks with nobody there. `shell` is a call of its shell tool. */
export const CLIENTS = {
  "claude-code": {
    program: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
    driver: ["claude-code/drive-claude.mjs", "--claude"],
    args: ["--allowedTools", "Bash"],
    shell: (command: string) => ({ name: "Bash", input: { command } }),
  },
  codex: {
    program: ".bin/codex",
    driver: ["hosts/codex/drive.mjs", "--client"],
    args: ["--dangerously-bypass-hook-trust", ...CODEX_SANDBOX, "-m", "gpt-5.5"],
    shell: (cmd: string) => ({ name: "exec_command", input: { cmd } }),
  },
  "gemini-cli": {
    program: ".bin/gemini",
    driver: ["hosts/gemini-cli/drive.mjs", "--client"],
    args: ["--skip-trust", "--approval-mode", "yolo"],
    shell: (command: string) => ({ name: "run_shell_command", input: { command } }),
  },
  opencode: {
    program: `opencode-${PLATFORM}/bin/opencode`,
    driver: ["hosts/opencode/drive.mjs", "--client"],
    args: [],
    shell: (command: string) => ({ name: "bash", input: { command, description: "Run it" } }),
  },
  "copilot-cli": {
    program: ".bin/copilot",
    driver: ["hosts/copilot-cli/drive.mjs", "--client"],
    args: ["--allow-all-tools"],
    env: { XDG_CACHE_HOME: CACHE, NODE_COMPILE_CACHE: join(CACHE, "compiled") },
    shell: (command: string) => ({ name: "bash", input: { command, description: "Run it" } }),
  },
};

export type ClientName = keyof typeof CLIENTS;

const programOf = (agent: ClientName): string =>
  resolve(process.env.RECEIPTS_CLIENTS ?? "", "node_modules", CLIENTS[agent].program);
const driverOf = (agent: ClientName): string => join(PACKAGE_ROOT, "../shared", CLIENTS[agent].driver[0] ?? "");

/** Why a real client can't be run here, if it can't. */
export function obstacleToRealClient(agent: ClientName = "claude-code"): string | false {
  if (!process.env.RECEIPTS_CLIENTS) return "RECEIPTS_CLIENTS does not name a folder of clients";
  if (process.platform !== "linux") return "a client can be cut off from the network only on Linux";
  const absent = [programOf(agent), driverOf(agent)].find((path) => !existsSync(path));
  return absent !== undefined && `${absent} is absent`;
}

/** Options for `t.test` that skip it, with the reason, where that client can't be run. */
export const needsClient = (agent: ClientName) => ({ skip: obstacleToRealClient(agent) });
export const needsRealClient = needsClient("claude-code");

export interface ClientRun {
  /** By default Claude Code. */
  agent?: ClientName;
  home: string;
  project: string;
  /** `{ prompt?, turns: [{ name, input, id? } | { text } | [...parallel]], subagents?: { text: turns } }` */
  script: object;
  /** A program that runs the client, in place of the client itself. */
  program?: string;
  /** In place of the client's `args` above. */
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
  /** `result` is what the model was sent, in that client's own shape, or null. */
  calls: { id: string; name: string; result: any }[];
  stdout: string;
  stderr: string;
}

/**
 * Runs a client in `project`, as a user whose home is `home`. Its tools really run, so both must be scratch folders.
 * It has a network of its own, with loopback only: Unix sockets reach across, TCP ports do not, so `before` is a shell
 * command that can start a server in there.
 */
export async function runRealClient(run: ClientRun): Promise<ClientResult> {
  const { agent = "claude-code", args = CLIENTS[agent].args } = run;
  const { home, project, script, env = {}, requests, before = "true" } = run;
  mkdirSync(home, { recursive: true });
  const scriptFile = join(home, "script.json");
  writeFileSync(scriptFile, JSON.stringify(script));
  const isolate = [
    process.getuid?.() === 0 ? "-n" : "-rn",
    "sh",
    "-ec",
    `ip link set lo up\n{\n${before}\n} >&2\nexec "$@"`,
  ];
  const options = [
    CLIENTS[agent].driver[1] ?? "",
    run.program ?? programOf(agent),
    "--project",
    project,
    "--home",
    home,
  ];
  options.push("--script", scriptFile, "--timeout", "120");
  const client = CLIENTS[agent];
  for (const [name, value] of Object.entries({ ...("env" in client && client.env), ...env }))
    options.push("--env", `${name}=${value}`);
  if (requests) options.push("--requests", requests);
  const { stdout } = await promisify(execFile)(
    "unshare",
    [...isolate, "sh", process.execPath, driverOf(agent), ...options, "--", ...args],
    { env: { PATH: process.env.PATH, HOME: home, ...env }, maxBuffer: Number.POSITIVE_INFINITY },
  );
  return JSON.parse(stdout);
}
