import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Home, run } from "../../test-support/home.ts";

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
    t.teardown(() => this.cli("daemon", "stop"));
  }

  setup(...flags: string[]) {
    return this.cli("setup", "claude-code", ...flags);
  }

  entry(event, settings = this.settings) {
    return readJson(settings).hooks[event].at(-1).hooks[0];
  }

  /** Runs the stored hook as the host does, in an environment that has nothing in common with setup's. */
  fire(event, settings = this.settings) {
    const { command, args } = this.entry(event, settings);
    const env = { PATH: this.folder, TMPDIR: this.folder, XDG_DATA_HOME: this.folder, XDG_RUNTIME_DIR: this.folder };
    return run([command, ...args], { env, input: JSON.stringify({ session_id: "s1", hook_event_name: event }) });
  }

  async events() {
    return (await this.entries()).map(({ runtime }) => runtime.event);
  }
}
