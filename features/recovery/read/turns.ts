import type { Step } from "../../../hosts/transcript/steps.ts";
import type { Item } from "../item.ts";
import { READING } from "../limits.ts";
import type { SessionContext } from "./context.ts";

type Said = Extract<Step, { kind: "prompt" | "text" }>;

/**
 * Picks a session's prompts and final replies out of its steps. A hook reports either between two messages of the
 * model's, so each waits for the next of those.
 */
export class SessionTurns {
  readonly #context: SessionContext;
  #waiting: Item[] = [];
  /** What the model has said since its last call. */
  #reply: { item: Item; message: number } | undefined;
  #messages = 0;
  #latest: { id?: string; time: number } = { time: 0 };

  constructor(context: SessionContext) {
    this.#context = context;
  }

  add(step: Step): void {
    if (step.kind === "message") this.#message(step);
    else if (step.kind === "text") this.#text(step);
    else if (step.kind === "prompt" || step.kind === "turn-end") this.#endTurn();
    else if (step.kind === "interruption" || (step.kind === "start" && step.author.agentId === undefined)) {
      this.#reply = undefined;
    }
    if (step.kind === "prompt") this.#waiting.push(this.#itemOf(step, Math.min(this.#latest.time, step.time)));
  }

  endFile(): void {
    const { clients, isCovered, ready } = this.#context;
    this.#endTurn();
    for (const item of this.#waiting.splice(0)) {
      const { role, sessionId, time } = item.found;
      if (role === "turn-end") item.until = Number.POSITIVE_INFINITY;
      const mayBeReported = isCovered(time) || clients.isRunning(sessionId);
      item.isInFlight = mayBeReported && Date.now() - time < READING.turnLagMs;
      ready.push(item);
    }
    this.#latest = { time: 0 };
  }

  #message({ id, time, sessionId }: Extract<Step, { kind: "message" }>): void {
    if (id === undefined || id !== this.#latest.id) this.#messages += 1;
    this.#latest = { id, time };
    for (const item of this.#waiting.splice(0)) {
      item.until = Math.max(time, item.until);
      if (item.found.role === "prompt") item.found.sessionId = sessionId ?? item.found.sessionId;
      this.#context.ready.push(item);
    }
  }

  #text(step: Said): void {
    const begun = this.#reply?.message === this.#messages ? this.#reply.item.found.text : undefined;
    const text = begun === undefined ? step.text : `${begun}\n${step.text}`;
    this.#reply = { item: this.#itemOf({ ...step, text }, step.time), message: this.#messages };
  }

  #endTurn(): void {
    if (this.#reply) this.#waiting.push(this.#reply.item);
    this.#reply = undefined;
  }

  #itemOf({ kind, author, time, text, id }: Said, since: number): Item {
    const { agent, uncovered } = this.#context;
    const role = kind === "prompt" ? "prompt" : "turn-end";
    // Not every prompt or reply has a hook, so one that is missing is no gap.
    const found = { ...author, role, agent, time, until: time, status: "success", text } as const;
    return { found, since, until: time, ifUnknown: uncovered, id, bytes: text.length };
  }
}
