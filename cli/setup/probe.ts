import { spawnSync } from "node:child_process";
import { messageOf } from "../../emitter-sdk/errors.ts";

const TIMEOUT_MS = 30_000;

/**
 * Sends one event through a hook as the host would, but with an empty environment, on which the hook must not
 * depend. Returns what went wrong, if anything did.
 */
export function probeHook(command: string, home: string, sender: "setup" | "doctor"): string | undefined {
  const input = JSON.stringify({ session_id: `receipts-${sender}`, hook_event_name: "ReceiptsCheck" });
  const { status, stderr, error } = spawnSync(command, ["--home", home], { input, env: {}, timeout: TIMEOUT_MS });
  if (status === 0) return undefined;
  return error
    ? messageOf(error)
    : stderr
        .toString()
        .trim()
        .replace(/^receipts: /, "") || `It ended with ${status}.`;
}
