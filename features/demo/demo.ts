// The main job end to end, through the real hook, daemon and commands. The events are made up: nothing is executed.
import { spawnSync } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CLI_PATH, NATIVE_HOOK, NODE_HOOK } from "../../common/package.ts";
import { print, styled } from "../../common/terminal.ts";
import { startDaemon, stopDaemon } from "../../daemon/lifecycle/process.ts";
import { type Paths, pathsOf } from "../../emitter-sdk/paths.ts";
import { turnFailureIntoSuccess } from "./tamper.ts";

function sampleEvents(token: string): object[] {
  const call = (tool_name: string, tool_input: object, ending: object): object[] => {
    const common = { tool_name, tool_input, tool_use_id: `toolu_${randomBytes(12).toString("hex")}` };
    return [
      { hook_event_name: "PreToolUse", ...common },
      { hook_event_name: "error" in ending ? "PostToolUseFailure" : "PostToolUse", ...common, ...ending },
    ];
  };
  return [
    ...call("Edit", { file_path: "/home/dev/shop/cart.ts", old_string: "<=", new_string: "<" }, { tool_response: {} }),
    ...call("Bash", { command: "npm test" }, { error: "Exit code 1\n1 failing" }),
    ...call("Bash", { command: `GITHUB_TOKEN=${token} git push origin main` }, { tool_response: { stdout: "" } }),
  ];
}

function sendThroughHook(paths: Paths, events: object[]): void {
  const [program = "", ...words] = existsSync(NATIVE_HOOK) ? [NATIVE_HOOK] : [process.execPath, NODE_HOOK];
  const session = { session_id: randomUUID(), cwd: "/home/dev/shop" };
  for (const event of events) {
    const hook = spawnSync(program, [...words, "--home", paths.home], {
      input: JSON.stringify({ ...session, ...event }),
    });
    if (hook.status !== 0) throw new Error(`The hook failed: ${hook.error?.message ?? hook.stderr.toString()}`);
  }
}

/** Shows and runs a command, which has to exit as expected for the demo to be true. */
async function showCommand(paths: Paths, words: string[], expected = 0): Promise<void> {
  await print(styled("dim", `$ receipts ${words.join(" ")}`));
  const env = { ...process.env, RECEIPTS_HOME: paths.home };
  const { status } = spawnSync(process.execPath, [CLI_PATH, ...words], { env, stdio: "inherit" });
  if (status !== expected) throw new Error(`\`receipts ${words.join(" ")}\` exited ${status}, and not ${expected}.`);
}

export async function runDemo(): Promise<void> {
  const step = (text: string): Promise<void> => print("", styled("bold", text));
  const folder = mkdtempSync(join(tmpdir(), "receipts-"));
  const [paths, copy] = [pathsOf(join(folder, "home")), pathsOf(join(folder, "copy"))];
  try {
    await step("1. Three tool calls go through the hook to a daemon. The last has a made-up GitHub token in it.");
    await startDaemon(paths);
    try {
      sendThroughHook(paths, sampleEvents(`ghp_${randomBytes(18).toString("hex")}`));
    } finally {
      await stopDaemon(paths);
    }
    await showCommand(paths, ["list", "--channel", "claude-code"]);
    await step("2. The token was removed before anything was hashed or stored.");
    await showCommand(paths, ["secrets"]);
    await step("3. The chain verifies.");
    await showCommand(paths, ["verify"]);

    await step("4. In a copy of the store, someone hides the failed tests.");
    cpSync(paths.home, copy.home, { recursive: true });
    await print(styled("dim", `sqlite> ${await turnFailureIntoSuccess(copy.store)};`));
    await showCommand(copy, ["verify"], 1);
    await step("The edit was caught. To record your own work, run `receipts setup claude-code`.");
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
