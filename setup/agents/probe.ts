import { spawnSync } from "node:child_process";
import { daemonStatus } from "../../daemon/lifecycle/process.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { hookUrl } from "../../features/http/limits.ts";
import { ensureToken } from "../../features/http/token.ts";
import type { Agent } from "../../hosts/agent.ts";
import { checkPayload } from "../../hosts/check.ts";
import { hookWords } from "./wiring.ts";

const TIMEOUT_MS = 30_000;

type Sender = "setup" | "doctor";

/**
 * Sends one event through the hook as the agent would, but with an empty environment, on which the hook must not
 * depend. Returns what went wrong, if anything did.
 */
export function probeHook(paths: Paths, agent: Agent, sender: Sender): string | undefined {
  const options = { input: checkPayload(sender), env: {}, timeout: TIMEOUT_MS };
  const { status, stderr, error } = spawnSync(paths.hook, hookWords(paths, agent).slice(1), options);
  if (status === 0) return undefined;
  return error ? messageOf(error) : stderr.toString().trim() || `The hook ended with ${status}.`;
}

/** The same by HTTP. The token goes out only once the daemon has said that the port is its own. */
export async function probeHttp(paths: Paths, port: number, sender: Sender): Promise<string | undefined> {
  const status = await daemonStatus(paths);
  const problem = status?.httpProblem;
  if (status?.httpPort !== port) return typeof problem === "string" ? problem : `The daemon is not on port ${port}.`;
  const headers = { authorization: `Bearer ${await ensureToken(paths)}`, "content-type": "application/json" };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(hookUrl(port), { method: "POST", headers, body: checkPayload(sender), signal });
  const text = await response.text();
  return response.ok ? undefined : `The HTTP hook answered ${response.status}: ${text}`;
}
