import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Home, run, until } from "../../test-support/home.ts";

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

export function write(path, content, mode = 0o644) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2), { mode });
}

/** A user for whom setup may start a daemon in the background, which is stopped when the test ends. */
export class User extends Home {
  readonly settings = join(this.folder, ".claude", "settings.json");

  constructor(t) {
    super(t);
    // Setup and doctor look for agents on the PATH, where whoever runs the tests has some.
    this.env.PATH = "/usr/bin:/bin";
    t.teardown(() => this.cli("daemon", "stop"));
  }

  setup(...flags: string[]) {
    return this.cli("setup", "claude-code", ...flags);
  }

  entry(event, settings = this.settings) {
    return readJson(settings).hooks[event].at(-1).hooks[0];
  }

  /** Runs the stored hook as the host does, in an environment that has nothing in common with setup's. */
  fire(event, settings = this.settings, more = {}) {
    const { command, args } = this.entry(event, settings);
    const env = { PATH: this.folder, TMPDIR: this.folder, XDG_DATA_HOME: this.folder, XDG_RUNTIME_DIR: this.folder };
    const input = JSON.stringify({ session_id: "s1", hook_event_name: event, ...more.payload });
    return run(args ? [command, ...args] : ["/bin/sh", "-c", command], { env: { ...env, ...more.env }, input });
  }

  /** Ends the daemon as a crash would. */
  async crash() {
    const { pid } = JSON.parse((await this.cli("daemon", "status", "--json")).stdout);
    process.kill(pid, "SIGKILL");
    await until(async () => (await this.cli("daemon", "status")).code === 1);
  }

  async events() {
    return (await this.entries()).map(({ runtime }) => runtime.event);
  }
}
