import { EventEmitter } from "node:events";
import { InputError } from "../../common/errors.ts";
import { readIfPresent, stampOf } from "../../common/files.ts";
import { logFault } from "../../common/log.ts";
import { updateFile } from "../../common/replace-file.ts";
import { SerialQueue } from "../../common/serial-queue.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { parseConfig } from "./parse.ts";
import type { Config } from "./schema.ts";

interface ConfigEvents {
  change: [previous: Config];
  broken: [problem: string];
}

/**
 * The configuration in force. A broken file leaves the last good one in force, across restarts too.
 * `refresh` runs before each request, so an edit counts from the very next event.
 */
export class LiveConfig extends EventEmitter<ConfigEvents> {
  current: Config;
  /** What is wrong with the file as it stands. */
  problem: string | undefined;
  readonly #path: string;
  readonly #lastGoodPath: string;
  readonly #copying = new SerialQueue();
  #text: string;
  #stamp = "";

  /** Starts from the last good file, so that the first `refresh` reports an edit made while the daemon was down. */
  constructor(paths: Paths) {
    super();
    this.#path = paths.config;
    this.#lastGoodPath = paths.lastGoodConfig;
    const lastGood = readIfPresent(this.#lastGoodPath);
    // A new home has nothing to fall back on: the defaults would record what the user's own patterns are there to remove.
    this.#text = lastGood ?? readIfPresent(this.#path) ?? "";
    this.current = parseConfig(this.#text, lastGood === undefined ? this.#path : this.#lastGoodPath);
  }

  /** Resolves once the copy of the last good file is on disk. */
  saved(): Promise<void> {
    return this.#copying.idle();
  }

  refresh(): void {
    const stamp = stampOf(this.#path);
    if (stamp === this.#stamp) return;
    this.#stamp = stamp;

    const previous = this.current;
    try {
      const text = readIfPresent(this.#path) ?? "";
      if (text !== this.#text) this.current = parseConfig(text, this.#path);
      this.#text = text;
      this.problem = undefined;
    } catch (error) {
      // A file that could not be read may be sound, so it is tried again although it has not changed.
      const isUnread = !(error instanceof InputError);
      if (isUnread) this.#stamp = "";
      if (isUnread && this.problem === messageOf(error)) return;
      this.problem = messageOf(error);
      this.emit("broken", this.problem);
      return;
    }
    if (this.current !== previous) this.emit("change", previous);
    this.#copying
      .run(() => updateFile(this.#lastGoodPath, this.#text))
      .catch((error) => logFault("Keeping a copy of config.toml", error));
  }
}
