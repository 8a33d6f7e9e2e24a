import { type Examined, examine } from "../daemon/gate/examine.ts";
import { noteOf } from "../daemon/gate/remember.ts";
import { type Judgement, judge } from "../daemon/policy/judge.ts";
import { Memory } from "../daemon/policy/memory.ts";
import type { Settings } from "../daemon/prepare/settings.ts";
import { isTaskNotification } from "../hosts/claude-code/outcomes.ts";
import type { Event } from "../hosts/model.ts";
import { canonical } from "../receipt/canonical.ts";

export type Rehearsed = Partial<Examined & Judgement> & { sequence: number };

/** One session in shadow mode, with no daemon and no receipts. Its events are numbered from 1. */
export class Rehearsal {
  readonly #settings: Settings;
  readonly #cwd: string;
  readonly #memory = new Memory();
  #sequence = 0;

  constructor(settings: Settings, cwd: string) {
    this.#settings = settings;
    this.#cwd = cwd;
  }

  type(prompt: string): Rehearsed {
    return this.#step({ role: isTaskNotification(prompt) ? "other" : "prompt", status: "success", prompt });
  }

  start(tool: string, input: Event["input"]): Rehearsed {
    return this.#step({ role: "start", status: "pending", tool, input });
  }

  end(tool: string, input: Event["input"], output: Event["output"]): Rehearsed {
    return this.#step({ role: "end", status: "success", tool, input, output });
  }

  #step(given: Omit<Event, "channel" | "name">): Rehearsed {
    const settings = this.#settings;
    const event: Event = { ...given, channel: "claude-code", name: "rehearsal", cwd: this.#cwd };
    const sequence = ++this.#sequence;
    const examined = examine(event, canonical(settings.redactor.value(event.input ?? null)), settings);
    if (!examined) return { sequence };
    const { examination } = examined;
    const judgement =
      event.role === "start" ? judge(examination.inspection, this.#memory, settings.config.policy) : undefined;
    this.#memory.add(sequence, noteOf(examination, event.role === "end", this.#memory, settings));
    return { sequence, ...examined, ...judgement };
  }
}
