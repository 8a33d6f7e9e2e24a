// What Claude Code would send to its hooks, for a session that is only played.
import { randomUUID } from "node:crypto";
import type { JsonObject } from "../../receipt/json.ts";

export interface SampleCall {
  start: JsonObject;
  ending: (output?: string, exitCode?: number) => JsonObject;
}

export class SampleSession {
  readonly #common: JsonObject;

  constructor(cwd: string) {
    this.#common = { session_id: randomUUID(), cwd };
  }

  start(): JsonObject {
    return this.#event("SessionStart", { source: "startup" });
  }

  prompt(prompt: string): JsonObject {
    return this.#event("UserPromptSubmit", { prompt });
  }

  shell(command: string): SampleCall {
    return this.#call("Bash", { command });
  }

  edit(file: string, before: string, after: string): SampleCall {
    return this.#call("Edit", { file_path: file, old_string: before, new_string: after });
  }

  fetch(url: string): SampleCall {
    return this.#call("WebFetch", { url });
  }

  reply(text: string): JsonObject {
    return this.#event("Stop", { last_assistant_message: text });
  }

  end(): JsonObject {
    return this.#event("SessionEnd", { reason: "other" });
  }

  #call(tool: string, input: JsonObject): SampleCall {
    const call = { tool_name: tool, tool_input: input, tool_use_id: randomUUID() };
    return {
      start: this.#event("PreToolUse", call),
      ending: (output = "", exitCode = 0) =>
        exitCode === 0
          ? this.#event("PostToolUse", { ...call, tool_response: output })
          : this.#event("PostToolUseFailure", { ...call, error: `Exit code ${exitCode}\n${output}` }),
    };
  }

  #event(name: string, members: JsonObject): JsonObject {
    return { ...this.#common, hook_event_name: name, ...members };
  }
}
