import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Writable } from "node:stream";
import { builtFile } from "../common/package.ts";

const GAP_WRITER = builtFile("mcp-proxy/write-killed-gap.js");

/** Each line is the whole state, with 0 for "none". The last one counts. */
const SCRIPT = `group=0 since=0
while read -r first second; do group=$first since=$second; done
[ "$group" = 0 ] || kill -s KILL -- "-$group"
[ "$since" = 0 ] || exec "$0" "$@" "$since"`;

/**
 * A proxy can't act on SIGKILL, so this shell does: it reads a pipe of the proxy's until that closes. Then it kills
 * the server, and leaves a gap note if receipts were still pending.
 */
export class Watchdog {
  readonly #shell: ChildProcessByStdio<Writable, null, null>;
  #group = 0;
  #pendingSince = 0;

  constructor(journal: string, session: string) {
    const words = ["-c", SCRIPT, process.execPath, GAP_WRITER, journal, session];
    this.#shell = spawn("/bin/sh", words, { detached: true, stdio: ["pipe", "ignore", "ignore"] });
    this.#shell.on("error", () => {}).unref();
    this.#shell.stdin.on("error", () => {});
  }

  /** The process group that is not to outlive the proxy, or 0. */
  watch(group: number): void {
    this.#group = group;
    this.#tell();
  }

  /** Whether a proxy that was killed now might lose a receipt. */
  setPending(isPending: boolean): void {
    if (isPending === this.#pendingSince > 0) return;
    this.#pendingSince = isPending ? Date.now() : 0;
    this.#tell();
  }

  #tell(): void {
    this.#shell.stdin.write(`${this.#group} ${this.#pendingSince}\n`);
  }
}
