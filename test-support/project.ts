// A scratch repository, and an agent whose calls really run in it.
import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Test } from "tap";
import type { Story } from "../features/sessions/index.ts";
import { CLI, HOOK, Home, run } from "./home.ts";

/** Longer than the lag of the clock that files are stamped by. */
export const aMomentLater = () => sleep(25);

/** Its daemon runs, it keeps content, and its hooks can start the recorder, whose scratch folder is in `tmp`. */
export async function recordingHome(t: Test, agent = "claude-code") {
  const home = new Home(t);
  const identity = "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n";
  writeFileSync(join(home.folder, ".gitconfig"), identity);
  mkdirSync(join(home.folder, "tmp"));
  Object.assign(home.env, { TMPDIR: join(home.folder, "tmp"), GIT_CONFIG_NOSYSTEM: "1" });
  const { code, stderr } = await home.cli("setup", agent, "--no-start");
  if (code !== 0) throw new Error(stderr);
  await home.start();
  return home;
}

export class Project {
  readonly home: Home;
  readonly root: string;

  constructor(home: Home, root = mkdtempSync(join(home.folder, "project-"))) {
    this.home = home;
    this.root = root;
  }

  /** A repository with these files in its first commit. */
  static with(home: Home, files: Record<string, string | Buffer>) {
    const project = new Project(home);
    project.write(files);
    project.sh("git init -q && git add -A && git commit -qm First --allow-empty");
    return project;
  }

  write(files: Record<string, string | Buffer>) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(resolve(this.root, path)), { recursive: true });
      writeFileSync(resolve(this.root, path), text);
    }
  }

  read = (path: string) => readFileSync(resolve(this.root, path), "utf8");

  /** As a person would, with no hook. */
  sh(command: string, input?: string) {
    return execFileSync("bash", ["-c", command], { cwd: this.root, env: this.home.env, input, stdio: "pipe" })
      .toString()
      .trim();
  }

  cli(...args: string[]) {
    return run([process.execPath, CLI, ...args], { env: this.home.env, cwd: this.root });
  }

  async session(prompt = "Do it") {
    const session = new AgentSession(this);
    await session.send("SessionStart", { source: "startup" }, "--reconcile");
    await session.prompt(prompt);
    return session;
  }
}

/** Sends what Claude Code would. */
export class AgentSession {
  readonly id: string = randomUUID();
  readonly project: Project;

  constructor(project: Project) {
    this.project = project;
  }

  async send(name: string, members: object = {}, ...flags: string[]) {
    const input = JSON.stringify({ session_id: this.id, cwd: this.project.root, hook_event_name: name, ...members });
    const result = await run([...HOOK, ...flags], { env: this.project.home.env, input });
    if (result.code !== 0) throw new Error(result.stderr);
    return result.stdout;
  }

  prompt = (prompt: string) => this.send("UserPromptSubmit", { prompt });
  stop = (reply = "Done.") => this.send("Stop", { last_assistant_message: reply });
  end = () => this.send("SessionEnd", { reason: "other" });

  /** Starts a call, and returns what ends it. */
  async begin(tool: string, input: object) {
    const call = { tool_name: tool, tool_input: input, tool_use_id: randomUUID() };
    await this.send("PreToolUse", call);
    return (response: object = {}, error?: string) =>
      this.send(error ? "PostToolUseFailure" : "PostToolUse", {
        ...call,
        ...(error ? { error } : { tool_response: response }),
      });
  }

  async bash(command: string) {
    const end = await this.begin("Bash", { command });
    const { root: cwd, home } = this.project;
    const { status, stdout, stderr } = spawnSync("bash", ["-c", command], { cwd, env: home.env, encoding: "utf8" });
    await end({ stdout, stderr }, status === 0 ? undefined : `Exit code ${status}\n${stdout}${stderr}`);
  }

  async write(path: string, content: string) {
    const file = resolve(this.project.root, path);
    const type = existsSync(file) ? "update" : "create";
    const end = await this.begin("Write", { file_path: file, content });
    this.project.write({ [file]: content });
    await end({ type });
  }

  async story(): Promise<Story> {
    const { stdout, stderr } = await this.project.cli("session", this.id, "--json");
    if (stderr) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  diff = async () => (await this.project.cli("diff", "--session", this.id)).stdout;
}
