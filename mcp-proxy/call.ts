import { randomUUID } from "node:crypto";
import { ASKING_METHODS, type Phase } from "../emitter-sdk/mcp-report.ts";
import { PROXY_LIMITS } from "./limits.ts";
import { type Content, contentOf, membersOf } from "./messages.ts";
import type { Delivery, Reporter, Subject } from "./reporter.ts";

/** A request that has receipts. However often it is ended, it has one ending. */
export class Call {
  readonly subject: Subject;
  /** The proxy answered it with an error, and the server never saw it. */
  wasRefused = false;
  readonly #reporter: Reporter;
  #hasEnded = false;
  #askedKeys: Set<string> | undefined;

  constructor(reporter: Reporter, subject: Subject) {
    this.#reporter = reporter;
    this.subject = subject;
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  start(request: Content): Promise<Delivery> {
    return this.#reporter.report(this.subject, "start", request);
  }

  /** `undefined` if it had ended already. */
  end(phase: Phase, content?: Content): Promise<Delivery> | undefined {
    if (this.#hasEnded) return undefined;
    this.#hasEnded = true;
    return this.#reporter.report(this.subject, phase, content);
  }

  /** For a call whose start is known to have no receipt. */
  drop(): void {
    this.#hasEnded = true;
  }

  /** Reports the requests inside a result. A task repeats them at each poll until they are answered. */
  noteInputRequests(requests: unknown): void {
    const earlier = this.#askedKeys;
    const entries = Object.entries(membersOf(requests)).slice(0, PROXY_LIMITS.backlogReports);
    if (entries.length > 0) this.#askedKeys = new Set(entries.map(([key]) => key));
    for (const [key, request] of entries) {
      const method = ASKING_METHODS.find((known) => known === membersOf(request).method);
      if (!method || earlier?.has(key)) continue;
      void this.#reporter.report(
        { method, call: randomUUID(), during: this.subject.call },
        "asked",
        contentOf(request),
      );
    }
  }
}
