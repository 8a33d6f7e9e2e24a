// Transcripts in the shape that Claude Code 2.1 writes.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Home } from "../../../test-support/home.ts";

export const PROJECT = "/home/dev/project";
export const LONG_AGO = Date.parse("2026-03-01T10:00:00Z");

export class Transcript {
  readonly path: string;
  readonly shared: object;
  /** Of the next line. Each takes 10 ms. */
  time: number;
  #messages = 0;

  constructor(home: Home, session: string, { time = Date.now() - 60_000, agent = "", cwd = PROJECT } = {}) {
    const name = agent ? `${session}/subagents/agent-${agent}` : session;
    this.path = join(home.folder, ".claude/projects/-home-dev-project", `${name}.jsonl`);
    this.shared = { sessionId: session, cwd, ...(agent && { agentId: agent, attributionAgent: "Explore" }) };
    this.time = time;
    mkdirSync(dirname(this.path), { recursive: true });
  }

  raw(text: string | Buffer) {
    appendFileSync(this.path, text);
    return this;
  }

  row(type: string, rest: object) {
    const timestamp = new Date(this.time).toISOString();
    this.time += 10;
    return this.raw(`${JSON.stringify({ type, timestamp, ...this.shared, ...rest })}\n`);
  }

  /** The model says something, in a new message unless `sameMessage`. */
  say(block: object = { type: "text", text: "done" }, { sameMessage = false, ...rest }: any = {}) {
    if (!sameMessage) this.#messages += 1;
    return this.row("assistant", { message: { id: `msg_${this.#messages}`, content: [block] }, ...rest });
  }

  use(id: string, input: unknown = { command: `echo ${id}` }, { name = "Bash", ...rest }: any = {}) {
    return this.say({ type: "tool_use", id, name, input }, rest);
  }

  result(id: string, content: unknown = "ok", rest: object = { toolUseResult: { stdout: content } }) {
    return this.row("user", { message: { content: [{ type: "tool_result", tool_use_id: id, content }] }, ...rest });
  }

  error(id: string, content: string, rest: object = {}) {
    const block = { type: "tool_result", tool_use_id: id, content, is_error: true };
    return this.row("user", { message: { content: [block] }, ...rest });
  }

  call(id: string, input?: unknown) {
    return this.use(id, input).result(id);
  }

  background(id: string) {
    return this.use(id).result(id, "Command running in background", { toolUseResult: { backgroundTaskId: "b1" } });
  }

  prompt(content: string) {
    return this.row("user", { message: { content } });
  }
}

export const notification = (id: string, status: string) =>
  `<task-notification>\n<tool-use-id>${id}</tool-use-id>\n<status>${status}</status>\n</task-notification>`;

export const hookOf = (event: string, id: string, rest: object = {}) => ({
  hook_event_name: event,
  tool_name: "Bash",
  tool_use_id: id,
  tool_input: { command: `echo ${id}` },
  ...rest,
});

/** As if `setup` had been run at this time. */
export function setUpAt(home: Home, since: number, project: string | null = null) {
  const setup = { settings: join(home.folder, ".claude/settings.json"), project, since: new Date(since) };
  mkdirSync(home.paths.state, { recursive: true });
  writeFileSync(join(home.paths.state, "setups.json"), JSON.stringify([setup]));
}

/** Lists a client's process, as the client does. */
export function listClient(home: Home, sessionId: string, pid: number, startedAt = 0) {
  mkdirSync(join(home.folder, ".claude/sessions"), { recursive: true });
  writeFileSync(join(home.folder, `.claude/sessions/${pid}.json`), JSON.stringify({ pid, sessionId, startedAt }));
}

/** How each call stands, by its id. */
export async function standings(home: Home) {
  const calls = (await home.list()).filter((call) => call.correlation_id);
  const standing = (call) => call.ending ?? call.cause ?? (call.background ? "background" : call.status);
  return Object.fromEntries(calls.map((call) => [call.correlation_id, standing(call)]));
}

export async function added(home: Home, ...words: string[]) {
  const { code, stdout, stderr } = await home.cli(...words, "--json");
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

export const NOTHING = { calls: 0, endings: 0, prompts: 0, replies: 0, gaps: 0, recovered: 0 };
