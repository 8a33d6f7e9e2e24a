import { EventEmitter } from "node:events";
import { statSync } from "node:fs";
import { log } from "../../common/log.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}

/**
 * Notices that the files which the daemon holds open are no longer its home's. It polls, since a user's inotify
 * watches may be used up, and its `tick` serves whatever else has to look at the disk now and then.
 */
export class Watchdog extends EventEmitter<{ tick: [] }> {
  readonly #home: string;
  readonly #timer: NodeJS.Timeout;
  readonly #held: [path: string, inode: number | undefined][];

  /** For once the store is open. */
  constructor({ home, store, lock }: Paths) {
    super();
    this.#home = home;
    this.#held = [store, `${store}-wal`, lock].map((path) => [path, inodeOf(path)]);
    this.#timer = setInterval(() => {
      this.check();
      this.emit("tick");
    }, LIMITS.tickMs).unref();
  }

  /**
   * Call it before acknowledging a commit, and before writing in the home. It ends the process with no clean-up,
   * since the paths that a clean stop would write and remove may be another daemon's by now.
   */
  readonly check = (): void => {
    const [lost] = this.#held.find(([path, inode]) => inodeOf(path) !== inode) ?? [];
    if (lost === undefined) return;
    log(
      `${lost} was deleted or replaced, so the daemon of ${this.#home} ends. Run \`receipts setup\` to record again.`,
    );
    process.exit(1);
  };

  close(): void {
    clearInterval(this.#timer);
  }
}
