import { setTimeout as sleep } from "node:timers/promises";
import { unreadable } from "../../common/errors.ts";
import { codeOf, messageOf } from "../../emitter-sdk/errors.ts";
import { stepsIn } from "../../hosts/claude-code/transcript/rows.ts";
import { textOrNothing } from "../../hosts/payload.ts";
import { covers, type Setup } from "../coverage/index.ts";
import type { Clients } from "./clients.ts";
import type { SessionFiles, TranscriptFile } from "./files.ts";
import { READING } from "./limits.ts";
import { jsonLinesOf, type Line } from "./lines.ts";
import type { Recorder } from "./recorder.ts";
import { SessionCalls } from "./session-calls.ts";

export interface Reading {
  clients: Clients;
  setups: Setup[];
  recorder: Recorder;
  /** What becomes of a call that no hook was set up to report. */
  uncovered: "add" | "skip";
  onBytes: (bytes: number) => void;
  onBadLine: (message: string) => void;
  onBadFile: (error: Error) => void;
}

/** Reads a session's files and hands its calls to the recorder. False if the same files may give more later. */
export async function readSession({ files }: SessionFiles, reading: Reading): Promise<boolean> {
  const { clients, setups, recorder, uncovered } = reading;
  /** Where the session began, which decides whose settings were in force. */
  let folder: string | undefined;
  const calls = new SessionCalls(clients, (time) => (covers(setups, folder ?? "", new Date(time)) ? "gap" : uncovered));

  /** Returns why the line is unreadable, if it is. */
  function take({ value, bytes }: Line): string | undefined {
    if (typeof value === "string") return value;
    folder ??= textOrNothing(value.cwd);
    try {
      for (const step of stepsIn(value)) calls.add(step, bytes);
      return undefined;
    } catch (error) {
      return messageOf(error).replace(/^(The event's|Its) (.*)\.$/, "its $2");
    }
  }

  async function* linesOf({ path }: TranscriptFile): AsyncGenerator<Iterable<Line>> {
    try {
      yield* jsonLinesOf(path);
    } catch (error) {
      calls.isSettled = false;
      if (codeOf(error) !== "ENOENT") reading.onBadFile(unreadable(path, error));
    }
  }

  for (const file of files) {
    let [hasObjects, hasProblems] = [false, false];
    for await (const lines of linesOf(file)) {
      for (const line of lines) {
        reading.onBytes(line.bytes);
        hasObjects ||= typeof line.value !== "string";
        const problem = take(line);
        if (problem === undefined) continue;
        if (line.isOpen && hasObjects && Date.now() - file.changed < READING.writingMs) calls.isSettled = false;
        else {
          hasProblems = true;
          reading.onBadLine(`${file.path}, line ${line.number}, is skipped: ${problem}.`);
        }
      }
      await recorder.add(calls.ready.splice(0));
    }
    if (hasProblems && !hasObjects)
      reading.onBadFile(new Error(`${file.path} is not a transcript, which is JSON Lines in UTF-8.`));
    const wait = calls.endFile() - Date.now();
    if (wait > 0) await sleep(wait);
  }
  calls.end();
  await recorder.add(calls.ready);
  return calls.isSettled;
}
