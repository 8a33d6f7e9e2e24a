// A project in a scratch home, and sessions that send it the events which Claude Code would.
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Test } from "tap";
import { claudeCode } from "../../../hosts/claude-code/adapter.ts";
import { Database } from "../../../store/database.ts";
import { CLI, Home, run } from "../../../test-support/home.ts";
import { lessonsOverview } from "../overview.ts";
import { answer } from "../project/events.ts";
import { readProject } from "../project/project.ts";
import { ProjectState } from "../project/state.ts";

export const TYPO = {
  command: "node scripts/report.js --fromat csv",
  error: "Exit code 2\nerror: unknown option '--fromat' given",
};
export const CORRECTED = "node scripts/report.js --format csv";
export const PROMPT = "Generate the quarterly sales report";
export const SIMILAR = "Please generate the sales reports again";

export class Project {
  readonly home: Home;
  readonly root: string;

  constructor(home: Home, name = "project") {
    this.home = home;
    this.root = join(home.folder, name);
    this.configure();
  }

  static async trusted(t: Test, settings?: object) {
    const project = new Project(await Home.started(t));
    await project.trust(settings);
    return project;
  }

  write(path: string, content: string | Buffer) {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), content);
  }

  configure(settings = {}) {
    const lines = Object.entries({ verifier: ["true"], holdout: 0, ...settings }).map(
      ([key, value]) => `${key} = ${JSON.stringify(value)}`,
    );
    this.write(".receipts.toml", ["[lessons]", ...lines, ""].join("\n"));
  }

  trust(settings?: object) {
    if (settings) this.configure(settings);
    return new ProjectState(this.home.paths, this.root).trust(readProject(this.root));
  }

  cli(...args: string[]) {
    return run([process.execPath, CLI, ...args], { env: this.home.env, cwd: this.root });
  }

  async lessons() {
    const database = await Database.open(this.home.paths.store, "read");
    const projects = await lessonsOverview(database).finally(() => database.close());
    return projects.find(({ folder }) => folder === this.root)?.lessons ?? [];
  }

  async receipts(event: string) {
    return (await this.home.entries()).filter(({ runtime }) => runtime.event === event);
  }

  async session(prompt?: string) {
    const session = new Session(this);
    await session.own("SessionStart");
    if (prompt !== undefined) session.recalled = await session.prompt(prompt);
    return session;
  }

  /** A whole session in which a command fails and its corrected form passes. */
  async teach(prompt = PROMPT) {
    const session = await this.session(prompt);
    await session.bash(TYPO.command, TYPO.error);
    await session.bash(CORRECTED);
    return { session, said: await session.stop() };
  }
}

export class Session {
  readonly id = randomUUID();
  readonly project: Project;
  recalled: string | undefined;

  constructor(project: Project) {
    this.project = project;
  }

  /** What the model is told. */
  async send(event: object): Promise<string | undefined> {
    const { code, stdout, stderr } = await this.project.home.hook({
      session_id: this.id,
      cwd: this.project.root,
      ...event,
    });
    if (code !== 0) throw new Error(stderr);
    return stdout ? JSON.parse(stdout).hookSpecificOutput?.additionalContext : undefined;
  }

  /** What the lessons' own hook tells the user. */
  own(name: string, more = {}) {
    const { home, root } = this.project;
    const [event] = claudeCode.adapt({ hook_event_name: name, session_id: this.id, ...more });
    return answer(home.paths, root, event, false);
  }

  /** `own`, as a process. It may never say anything else, or fail. */
  async ownProcess(name: string, more = {}, env = {}): Promise<string | undefined> {
    const input = JSON.stringify({ hook_event_name: name, session_id: this.id, cwd: this.project.root, ...more });
    const { code, stdout, stderr } = await run([process.execPath, CLI, "lessons", "hook"], {
      env: { ...this.project.home.env, ...env },
      input,
    });
    const { systemMessage, ...rest } = JSON.parse(stdout || "{}");
    if (code !== 0 || stderr || Object.keys(rest).length > 0 || systemMessage?.includes("\n"))
      throw new Error(`exit ${code}: ${stdout}${stderr}`);
    return systemMessage;
  }

  prompt(prompt: string) {
    return this.send({ hook_event_name: "UserPromptSubmit", prompt });
  }

  async call(tool: string, input: object, ending: { error?: string; tool_response?: unknown } = {}) {
    const call = { tool_name: tool, tool_input: input, tool_use_id: randomUUID() };
    await this.send({ hook_event_name: "PreToolUse", ...call });
    const name = ending.error === undefined ? "PostToolUse" : "PostToolUseFailure";
    return this.send({ hook_event_name: name, ...call, tool_response: {}, ...ending });
  }

  bash(command: string, error?: string) {
    return this.call("Bash", { command }, { error });
  }

  write(path: string, content = "text\n") {
    this.project.write(path, content);
    return this.call("Write", { file_path: join(this.project.root, path), content });
  }

  /** A command fails, and passes once this file is written. */
  async repair(path: string) {
    await this.bash("make", `Exit code 2\nmake: ${path} is wrong`);
    await this.write(path);
    await this.bash("make");
  }

  async stop(more = {}) {
    await this.send({ hook_event_name: "Stop" });
    return this.own("Stop", more);
  }
}
