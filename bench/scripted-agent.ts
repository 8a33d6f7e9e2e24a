// An agent's session in a repository, as its hooks would report it. What its calls do is up to the caller.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { Connection } from "../emitter-sdk/connection.ts";
import type { Paths } from "../emitter-sdk/paths.ts";

/** A home that `setup` has prepared, with its daemon running. */
export interface RunningHome {
  paths: Paths;
  env: NodeJS.ProcessEnv;
}

export class ScriptedAgent {
  readonly session: string = randomUUID();
  readonly #agent: string;
  readonly #cwd: string;
  readonly #connection: Connection;

  private constructor(agent: string, cwd: string, connection: Connection) {
    [this.#agent, this.#cwd, this.#connection] = [agent, cwd, connection];
  }

  /** `agent` is one whose payloads have the shape of Claude Code's. */
  static async start({ paths, env }: RunningHome, cwd: string, agent = "claude-code"): Promise<ScriptedAgent> {
    const started = new ScriptedAgent(agent, cwd, await Connection.open(paths.emitSocket));
    execFileSync(paths.hook, ["--host", agent, "--reconcile"], { env, input: started.#payloadOf("SessionStart", {}) });
    return started;
  }

  async send(event: string, members: object = {}): Promise<void> {
    await this.#connection.request(this.#agent, this.#payloadOf(event, members));
  }

  /** Resolves with the call's id. */
  async call(tool: string, input: object, work: () => unknown, id: string = randomUUID()): Promise<string> {
    const call = { tool_name: tool, tool_input: input, tool_use_id: id };
    await this.send("PreToolUse", call);
    await work();
    await this.send("PostToolUse", { ...call, tool_response: "" });
    return id;
  }

  async end(): Promise<void> {
    await this.send("SessionEnd");
    await this.#connection.close();
  }

  #payloadOf(event: string, members: object): string {
    return JSON.stringify({ session_id: this.session, cwd: this.#cwd, hook_event_name: event, ...members });
  }
}
