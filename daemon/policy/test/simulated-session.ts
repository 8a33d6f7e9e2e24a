import { claudeCode } from "../../../hosts/claude-code/adapter.ts";
import { isTaskNotification } from "../../../hosts/claude-code/outcomes.ts";
import type { Event } from "../../../hosts/model.ts";
import type { EgressClass } from "../../../receipt/types.ts";
import { classify } from "../../gate/classify.ts";
import { redact } from "../../prepare/redact.ts";
import type { Settings } from "../../prepare/settings.ts";
import { surroundingsOf } from "../../prepare/surroundings.ts";
import { type Judgement, judge } from "../judge.ts";
import { Memory, type Note } from "../memory.ts";
import { noteOf } from "../notes.ts";
import type { Repository } from "../surroundings.ts";

export type Simulated = Partial<Judgement> & {
  sequence: number;
  egress?: EgressClass[];
  hosts?: string[];
  note?: Note;
};

/** One session in shadow mode, with no daemon, no receipts and no disk. Its events are numbered from 1. */
export class SimulatedSession {
  /** What a lookup would find. */
  repositoryOf: (path: string) => Repository = () => ({});
  readonly #settings: Settings;
  readonly #cwd: string;
  readonly #memory = new Memory();
  #sequence = 0;

  constructor(settings: Settings, cwd: string) {
    this.#settings = settings;
    this.#cwd = cwd;
  }

  type(prompt: string): Simulated {
    return this.send({ role: isTaskNotification(prompt) ? "other" : "prompt", status: "success", prompt });
  }

  start(tool: string, input: Event["input"]): Simulated {
    return this.send({ role: "start", status: "pending", tool, input, ...claudeCode.describe(tool, input) });
  }

  end(tool: string, input: Event["input"], output: Event["output"]): Simulated {
    return this.send({
      role: "end",
      status: "success",
      tool,
      input,
      output,
      ...claudeCode.describe(tool, input, output),
    });
  }

  send(given: Omit<Event, "channel" | "name">): Simulated {
    const event: Event = { ...given, channel: claudeCode.id, name: "simulated", cwd: this.#cwd };
    const settings = this.#settings;
    const redacted = redact(event, settings);
    const sequence = ++this.#sequence;
    const paths = classify(event, redacted, settings, {}).questions?.paths;
    if (paths)
      classify(event, redacted, settings, {
        repositories: Object.fromEntries(paths.map((path) => [path, this.repositoryOf(path)])),
      });
    const { classification, facts, details } = redacted.prepared;
    if (!classification) return { sequence };
    const knowledge = { memory: this.#memory, surroundings: surroundingsOf(settings, this.#cwd) };
    const judgement = event.role === "start" ? judge(classification.summary, knowledge) : undefined;
    const note = noteOf(classification, event.role === "end", knowledge);
    this.#memory.add(sequence, note);
    return { sequence, note, egress: facts.egress, hosts: details?.hosts, ...judgement };
  }
}
