// Part of the plugin: runs one hook as an agent with command hooks would.
import { execFile } from "node:child_process";
import type { NewHook } from "../hook-file.ts";

export interface Reply {
  /** Why the call must not run. */
  deny?: string;
  /** For the model. */
  context?: string;
  /** For the user. */
  systemMessage?: string;
}

function outputOf({ words: [program = "", ...args], timeoutSeconds }: NewHook, input: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { timeout: timeoutSeconds * 1000, killSignal: "SIGKILL", maxBuffer: 64 * 1024 * 1024 } as const;
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (error) reject(new Error(stderr.trim() || `receipts: ${program} failed (${error.code ?? error.signal}).`));
      else resolve(stdout);
    });
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** Never rejects: whatever goes wrong denies the call while enforcing, and is otherwise only told to the user. */
export async function runHook(hook: NewHook, payload: object): Promise<Reply> {
  try {
    return { ...JSON.parse((await outputOf(hook, JSON.stringify(payload))).trim() || "{}") };
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    return hook.onFailure === "block" ? { deny: message } : { systemMessage: message };
  }
}
