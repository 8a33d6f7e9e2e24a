import { setTimeout as sleep } from "node:timers/promises";
import { unreadable } from "../../../common/errors.ts";
import { codeOf, messageOf } from "../../../emitter-sdk/errors.ts";
import type { History, Reader } from "../../../hosts/transcript/history.ts";
import { covers, type Setup } from "../../coverage/index.ts";
import type { Item } from "../item.ts";
import { READING } from "../limits.ts";
import { SessionCalls } from "./calls.ts";
import type { SessionContext } from "./context.ts";
import type { SessionFiles, Transcript } from "./files.ts";
import type { Line } from "./lines.ts";
import { rowsOf } from "./rows.ts";
import { SessionTurns } from "./turns.ts";

export interface Reading extends Pick<SessionContext, "clients" | "uncovered"> {
  /** Of the agent whose session it is. */
  setups: Setup[];
  onBytes: (bytes: number) => void;
  onBadLine: (message: string) => void;
  onBadFile: (error: Error) => void;
}

/** Reads the files of one session. */
export class SessionReader {
  /** False once something was held back, so that the same files may give more later. */
  isSettled = true;
  readonly #session: SessionFiles;
  readonly #reading: Reading;
  readonly #ready: Item[] = [];
  readonly #calls: SessionCalls;
  readonly #turns: SessionTurns;
  /** Where the session began, which decides whose settings were in force. */
  #folder: string | undefined;

  constructor(session: SessionFiles, reading: Reading) {
    const { clients, uncovered, setups } = reading;
    const isCovered = (time: number): boolean =>
      setups.length > 0 && covers(setups, this.#folder ?? "", new Date(time));
    const context = { agent: session.agent, clients, uncovered, isCovered, ready: this.#ready };
    [this.#session, this.#reading] = [session, reading];
    [this.#calls, this.#turns] = [new SessionCalls(context), new SessionTurns(context)];
  }

  /** Its items, a few at a time. Their hooks have run by the time that they come, unless they are in flight. */
  async *items(): AsyncGenerator<Item[]> {
    for (const file of this.#session.files) {
      yield* this.#read(file, this.#session.history);
      this.#turns.endFile();
      const wait = this.#calls.endFile() - Date.now();
      if (wait > 0) await sleep(wait);
    }
    if (!this.#calls.end()) this.isSettled = false;
    yield this.#takeReady();
  }

  #takeReady(): Item[] {
    if (this.#ready.some((item) => item.isInFlight)) this.isSettled = false;
    return this.#ready.splice(0);
  }

  async *#read(file: Transcript, history: History): AsyncGenerator<Item[]> {
    const { onBytes, onBadLine, onBadFile } = this.#reading;
    const { groups, place } = rowsOf(file, history);
    let [hasObjects, hasProblems] = [false, false];
    try {
      const reader = history.reader(file.path);
      for await (const lines of groups) {
        for (const line of lines) {
          onBytes(line.bytes);
          hasObjects ||= typeof line.value !== "string";
          const problem = this.#take(line, reader);
          if (problem === undefined) continue;
          const isBeingWritten = line.isOpen && hasObjects && Date.now() - file.changed < READING.writingMs;
          if (isBeingWritten) this.isSettled = false;
          else onBadLine(`${place(line.number)}, is ${line.isPart ? "partly " : ""}skipped: ${problem}.`);
          hasProblems ||= !isBeingWritten;
        }
        yield this.#takeReady();
      }
    } catch (error) {
      this.isSettled = false;
      if (codeOf(error) !== "ENOENT") onBadFile(unreadable(file.path, error));
    }
    if (hasProblems && !hasObjects)
      onBadFile(new Error(`${file.path} is not a transcript, which is JSON Lines in UTF-8.`));
  }

  /** Returns why the line is unreadable, if it is. */
  #take({ value, bytes }: Line, reader: Reader): string | undefined {
    if (typeof value === "string") return value;
    try {
      for (const step of reader(value)) {
        if ("author" in step) this.#folder ??= step.author.cwd;
        this.#turns.add(step);
        this.#calls.add(step, bytes);
      }
      return undefined;
    } catch (error) {
      return messageOf(error).replace(/^(The event's|Its) (.*)\.$/, "its $2");
    }
  }
}
