import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { CLI, jsonLines, run, until } from "../../../test-support/home.ts";
import type { ClientRun } from "../../../test-support/real-client.ts";
import { ROOT } from "../../../test-support/shared.ts";
import { User } from "../../test/support.ts";

/** A stand-in for an agent: a shell function that runs the last stored hook on a call, with a bare environment. */
export const FIRE = `fire() {
  printf '{"session_id":"s1","hook_event_name":"%s","tool_name":"Bash","tool_use_id":"%s","cwd":"%s","prompt":"%s","tool_input":{"command":"%s"}}' "$1" "$2" "$PWD" "$3" "$3" |
    env -i /bin/sh -c "$('${process.execPath}' -p 'require(process.argv[1]).hooks[process.argv[2]].at(-1).hooks[0].command' "$HOME/.claude/settings.json" "$1")"
}
`;

export const clientCommand = (client: ClientRun) => [
  process.execPath,
  `--import=${import.meta.resolve("tsx")}`,
  join(ROOT, "test-support/run-client.ts"),
  JSON.stringify(client),
];

/** A user with a folder to work in and one for temporary files, both beside their home folder. */
export class Runner extends User {
  readonly work = join(this.folder, "work");
  readonly tmp = join(this.folder, "tmp");
  readonly home = join(this.folder, "user");
  override readonly settings = join(this.home, ".claude", "settings.json");
  readonly output = join(this.work, "receipts-job.jsonl");

  constructor(t) {
    super(t);
    for (const folder of [this.work, this.tmp, this.home]) mkdirSync(folder);
    Object.assign(this.env, { HOME: this.home, TMPDIR: this.tmp, RECEIPTS_CLIENTS: process.env.RECEIPTS_CLIENTS });
  }

  run(flags: string[], words: string[], more = {}) {
    return run([process.execPath, CLI, "run", ...flags, "--", ...words], { env: this.env, cwd: this.work, ...more });
  }

  sh(script: string, ...flags: string[]) {
    return this.run(flags, ["sh", "-c", FIRE + script]);
  }

  /** Resolves once the script has made the file `ready`. */
  async begin(script: string, ...flags: string[]) {
    const words = [CLI, "run", ...flags, "--", "sh", "-c", FIRE + script];
    const child = spawn(process.execPath, words, { env: this.env, cwd: this.work, stdio: "ignore" });
    const code = once(child, "exit").then(([status]) => status);
    await until(() => existsSync(join(this.work, "ready")));
    return { child, code };
  }

  evidence() {
    return jsonLines(readFileSync(this.output, "utf8")).map((line) => ({ ...line, ...line.receipt.issuer.runtime }));
  }

  /** Every file and folder that a job must leave as it was. */
  snapshot() {
    return [this.home, this.tmp].flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" })
        .sort()
        .map((name) => {
          const stats = statSync(join(folder, name));
          return [name, stats.mode, stats.isFile() && readFileSync(join(folder, name), "latin1")];
        }),
    );
  }
}
