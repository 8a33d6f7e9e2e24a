import { execFile } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { shared } from "./shared.ts";

const DRIVER = shared("claude-code/drive-claude.mjs");
const CLIENT = process.env.CLAUDE_BINARY;

function obstacle() {
  if (!CLIENT) return "CLAUDE_BINARY does not name a Claude Code client";
  if (!existsSync(DRIVER)) return "../shared/claude-code is absent";
  return process.platform !== "linux" && "the client can be cut off from the network only on Linux";
}

/** Options for `t.test` that skip it, with the reason, where the real client can't be run. */
export const needsRealClient = { skip: obstacle() };

/**
 * Runs Claude Code in `project`, as a user whose home is `home`, against a scripted model. Its tools really run,
 * so both must be scratch folders. It has a network of its own, with loopback only: Unix sockets reach across,
 * TCP ports do not, so `before` is a shell command that can start a server in there.
 *
 * `script` is `{ prompt?, turns: [{ name, input, id? } | { text } | [...parallel]], subagents?: { text: turns } }`.
 * Resolves with `{ exitCode, timedOut, calls: [{ id, name, result: { isError, content } }], stdout, stderr }`.
 */
export async function runRealClient({ home, project, script, args = [], env = {}, requests = "", before = "true" }) {
  mkdirSync(home, { recursive: true });
  const scriptFile = join(home, "script.json");
  writeFileSync(scriptFile, JSON.stringify(script));
  const isolate = [
    process.getuid() === 0 ? "-n" : "-rn",
    "sh",
    "-ec",
    `ip link set lo up\n{\n${before}\n} >&2\nexec "$@"`,
  ];
  const options = ["--claude", CLIENT, "--project", project, "--home", home, "--script", scriptFile];
  for (const [name, value] of Object.entries<string>(env)) options.push("--env", `${name}=${value}`);
  if (requests) options.push("--requests", requests);
  const { stdout } = await promisify(execFile)(
    "unshare",
    [...isolate, "sh", process.execPath, DRIVER, ...options, "--", ...args],
    { env: { PATH: process.env.PATH, HOME: home, ...env }, maxBuffer: Number.POSITIVE_INFINITY },
  );
  return JSON.parse(stdout);
}
