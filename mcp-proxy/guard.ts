import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Writable } from "node:stream";
import { builtFile } from "../common/package.ts";

const LAST_WORD = builtFile("mcp-proxy/last-word.js");

/** Each line is the whole state, with 0 for "none". The last one counts. */
const SCRIPT = `group=0 since=0
while read -r first second; do group=$first since=$second; done
[ "$group" = 0 ] || kill -s KILL -- "-$group"
[ "$since" = 0 ] || exec "$0" "$@" "$since"`;

/**
 * A proxy can't act on SIGKILL, so this shell does: it reads a pipe of the proxy's until that closes. Then it kills
 * the server, and leaves a gap note if the proxy still owed receipts.
 */
export class Guard {
  readonly #shell: ChildProcessByStdio<Writable, null, null>;
  #group = 0;
  #owingSince = 0;

  constructor(journal: string, session: string) {
    const words = ["-c", SCRIPT, process.execPath, LAST_WORD, journal, session];
    this.#shell = spawn("/bin/sh", words, { detached: true, stdio: ["pipe", "ignore", "ignore"] });
    this.#shell.on("error", () => {}).unref();
    this.#shell.stdin.on("error", () => {});
  }

  /** The process group that is not to outlive the proxy, or 0. */
  watch(group: number): void {
    this.#group = group;
    this.#tell();
  }

  setOwing(isOwing: boolean): void {
    if (isOwing === this.#owingSince > 0) return;
    this.#owingSince = isOwing ? Date.now() : 0;
    this.#tell();
  }

  #tell(): void {
    this.#shell.stdin.write(`${this.#group} ${this.#owingSince}\n`);
  }
}
