import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { jsonLine } from "../../common/terminal.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { loadAgents } from "../../hosts/load-agent.ts";
import { type Alert, WATCHING } from "./alert.ts";
import { ChainWatch } from "./chain.ts";
import { DaemonWatch } from "./daemon.ts";
import { HookFilesWatch } from "./hook-files.ts";
import { JournalWatch } from "./journal.ts";

/** The command is the user's own. Recorded text reaches it on stdin alone. Returns what went wrong, if anything did. */
export async function runProgram(command: string, alert: Alert): Promise<string | undefined> {
  const child = spawn(command, {
    shell: true,
    stdio: ["pipe", "inherit", "inherit"],
    timeout: WATCHING.programMs,
    killSignal: "SIGKILL",
  });
  // A program need not read its input.
  child.stdin.on("error", () => {}).end(`${jsonLine(alert)}\n`);
  try {
    await once(child, "exit");
  } catch (error) {
    return `The program could not be started: ${messageOf(error)}.`;
  }
  if (child.killed) return `The program was stopped after ${WATCHING.programMs / 1000} seconds.`;
  return child.exitCode === 0 ? undefined : `The program failed (${child.signalCode ?? `exit ${child.exitCode}`}).`;
}

/**
 * Resolves once watching has begun, with the alerts from then on. They never end: where a source can't be read,
 * `onProblem` hears of it once, and it is tried again.
 */
export async function watch(paths: Paths, onProblem: (message: string) => void): Promise<AsyncGenerator<Alert>> {
  const agents = await loadAgents();
  const [daemon, journal, hookFiles] = [
    new DaemonWatch(paths),
    new JournalWatch(paths.gaps),
    new HookFilesWatch(paths, agents),
  ];
  const chain = new ChainWatch(paths.store, journal, hookFiles, agents);
  await Promise.all([daemon.connect(), chain.start()]);

  async function* alerts(): AsyncGenerator<Alert> {
    const problems = new Map<object, string>();
    for (; ; await sleep(WATCHING.everyMs)) {
      for (const source of [daemon, chain, journal, hookFiles]) {
        try {
          yield* source.look();
          problems.delete(source);
        } catch (error) {
          if (problems.get(source) !== messageOf(error)) onProblem(messageOf(error));
          problems.set(source, messageOf(error));
        }
      }
    }
  }
  return alerts();
}
