import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { Database } from "../../store/database.ts";
import { endedCallsOf, lastOfSession, openCallsOf } from "../../store/queries/sessions.ts";
import type { Chain } from "../chain/chain.ts";
import { Session } from "./session.ts";

/** The sessions that were active lately. Any other is read back from the store when its next event comes. */
export class Sessions {
  readonly #store: Database;
  readonly #chain: Chain;
  readonly #restore: (session: Session) => Promise<unknown>;
  /** Least recently used first. */
  readonly #cached = new Map<string, Session>();
  readonly #loading = new Map<string, Promise<void>>();

  constructor(store: Database, chain: Chain, restore: (session: Session) => Promise<unknown>) {
    this.#store = store;
    this.#chain = chain;
    this.#restore = restore;
    chain.on("rollback", () => this.#cached.clear());
  }

  /** The session, if it is in memory. Don't hold it across an `await`. */
  find(id: string): Session | undefined {
    const session = this.#cached.get(id);
    if (session) {
      this.#cached.delete(id);
      this.#cached.set(id, session);
    }
    return session;
  }

  /** Reads a session back from the store. It may be gone again by the time that the caller goes on. */
  load(id: string): Promise<void> {
    const loading = this.#loading.get(id) ?? this.#read(id).finally(() => this.#loading.delete(id));
    this.#loading.set(id, loading);
    return loading;
  }

  /** Lets go of sessions until `keep` are left. One stays while the store does not have all of its receipts yet. */
  #shrinkTo(keep: number): void {
    for (const [id, session] of this.#cached) {
      if (this.#cached.size <= keep) return;
      if (session.lastSequence <= this.#chain.durableSize) this.#cached.delete(id);
    }
  }

  /** The sessions in memory, for a feature that has to amend what it keeps for each. */
  cached(): Iterable<Session> {
    return this.#cached.values();
  }

  async #read(id: string): Promise<void> {
    const last = await lastOfSession(this.#store, id);
    const session = new Session(id, last && (await endedCallsOf(this.#store, id, LIMITS.rememberedCalls)));
    if (last) {
      for (const { receipt } of await openCallsOf(this.#store, id, LIMITS.rememberedCalls)) session.apply(receipt);
      session.apply(last.receipt);
      await this.#restore(session);
    }
    this.#shrinkTo(LIMITS.cachedSessions - 1);
    this.#cached.set(id, session);
  }
}
