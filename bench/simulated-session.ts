import { classify } from "../daemon/gate/classify.ts";
import { noteOf } from "../daemon/gate/remember.ts";
import type { Classification } from "../daemon/policy/classification.ts";
import { type Judgement, judge } from "../daemon/policy/judge.ts";
import { Memory } from "../daemon/policy/memory.ts";
import { redact } from "../daemon/prepare/redact.ts";
import type { Settings } from "../daemon/prepare/settings.ts";
import { claudeCode } from "../hosts/claude-code/adapter.ts";
import { isTaskNotification } from "../hosts/claude-code/outcomes.ts";
import type { Event } from "../hosts/model.ts";
import type { EgressClass } from "../receipt/types.ts";

export type Simulated = Partial<Judgement> & {
  sequence: number;
  egress?: EgressClass[];
  hosts?: string[];
  classification?: Classification;
};

/** One session in shadow mode, with no daemon and no receipts. Its events are numbered from 1. */
export class SimulatedSession {
  readonly #settings: Settings;
  readonly #cwd: string;
  readonly #memory = new Memory();
  #sequence = 0;

  constructor(settings: Settings, cwd: string) {
    this.#settings = settings;
    this.#cwd = cwd;
  }

  type(prompt: string): Simulated {
    return this.#step({ role: isTaskNotification(prompt) ? "other" : "prompt", status: "success", prompt });
  }

  start(tool: string, input: Event["input"]): Simulated {
    return this.#step({ role: "start", status: "pending", tool, input });
  }

  end(tool: string, input: Event["input"], output: Event["output"]): Simulated {
    return this.#step({ role: "end", status: "success", tool, input, output });
  }

  #step(given: Omit<Event, "channel" | "name">): Simulated {
    const settings = this.#settings;
    const described = given.tool === undefined ? {} : claudeCode.describe(given.tool, given.input);
    const event: Event = { ...given, ...described, channel: claudeCode.id, name: "simulated", cwd: this.#cwd };
    const sequence = ++this.#sequence;
    const { classification, facts, details } = classify(event, redact(event, settings), settings, {});
    if (!classification) return { sequence };
    const { inspection } = classification;
    const judgement = event.role === "start" ? judge(inspection, this.#memory, settings.config.policy) : undefined;
    this.#memory.add(sequence, noteOf(classification, event.role === "end", this.#memory, settings));
    return { sequence, classification, egress: facts.egress, hosts: details?.hosts, ...judgement };
  }
}
