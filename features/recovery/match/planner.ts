import type { Database } from "../../../store/database.ts";
import type { Item } from "../item.ts";
import type { Copies } from "./copies.ts";
import { SessionPlan } from "./session-plan.ts";

/** Says which items of one session's files need a receipt. A fork's files have items of other sessions too. */
export class Planner {
  readonly #store: Database;
  readonly #copies: Copies;
  readonly #plans = new Map<string, SessionPlan>();

  constructor(store: Database, copies: Copies) {
    this.#store = store;
    this.#copies = copies;
  }

  get sessions(): string[] {
    return [...this.#plans.keys()];
  }

  /** Those that are due, as far as can be told yet. The store is read after the items were, so it has their hooks' receipts. */
  async add(items: Item[]): Promise<Item[]> {
    for (const session of new Set(items.map(({ found }) => found.sessionId))) {
      const plan = this.#plans.get(session) ?? new SessionPlan(session);
      this.#plans.set(session, plan);
      const own = items.filter(({ found }) => found.sessionId === session);
      const [sifted] = await Promise.all([this.#copies.sift(session, own), plan.refresh(this.#store)]);
      for (const item of sifted) plan.add(item);
    }
    return this.#takeDue();
  }

  finish(): Item[] {
    for (const plan of this.#plans.values()) plan.finish();
    return this.#takeDue();
  }

  #takeDue(): Item[] {
    return [...this.#plans.values()].flatMap(({ due }) => due.splice(0));
  }
}
