import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { EventHead } from "../../hosts/model.ts";
import { rangesInclude } from "../../receipt/ranges.ts";
import type { Range } from "../../receipt/types.ts";
import type { Database } from "../../store/database.ts";
import { taintOfSession } from "../../store/queries/gate.ts";
import { recentOfSession, turnsOfSession } from "../../store/queries/sessions.ts";
import type { Chain } from "../chain/chain.ts";
import { LIMITS as POLICY_LIMITS } from "../policy/limits.ts";
import { noteIn } from "../policy/memory.ts";
import { Session } from "./session.ts";

/** The sessions that were active lately. Any other is read back from the store when its next event comes. */
export class Sessions {
  readonly #store: Database;
  readonly #chain: Chain;
  /** Least recently used first. */
  readonly #cached = new Map<string, Session>();
  readonly #loading = new Map<string, Promise<Session>>();
  /** A session that is read back just as details are erased must not bring them along. */
  #isBeingErased = (_sequence: number): boolean => false;

  constructor(store: Database, chain: Chain) {
    this.#store = store;
    this.#chain = chain;
    chain.on("rollback", () => this.#cached.clear());
  }

  /** The session, if it is in memory. Don't change it after an `await`. */
  find(id: string): Session | undefined {
    const session = this.#cached.get(id);
    if (session) {
      this.#cached.delete(id);
      this.#cached.set(id, session);
    }
    return session;
  }

  /** Whether an event only repeats, at second hand, that a call has ended. False if that takes its content to tell. */
  isRepeat({ onlyIf, status, sessionId = "", callId }: EventHead): boolean {
    if (onlyIf !== "not-ended" || status === "failure" || callId === undefined) return false;
    return this.#cached.get(sessionId)?.hasEndedCall(callId) ?? false;
  }

  /** Reads a session back from the store if need be. It may have left memory again by the time that the caller goes on. */
  async load(id: string): Promise<Session> {
    const known = this.#cached.get(id) ?? this.#loading.get(id);
    if (known) return known;
    const loading = this.#read(id).finally(() => this.#loading.delete(id));
    this.#loading.set(id, loading);
    return loading;
  }

  forget(ranges: Range[]): void {
    this.#isBeingErased = (sequence) => rangesInclude(ranges, sequence);
    for (const session of this.#cached.values()) session.forget(this.#isBeingErased);
  }

  /** Lets go of those that have ended, and of others until `keep` are left. One stays until the store has all of it. */
  shrinkTo(keep: number = LIMITS.cachedSessions): void {
    for (const [id, session] of this.#cached) {
      const isSpare = session.hasEnded || this.#cached.size > keep;
      if (isSpare && session.lastSequence <= this.#chain.durableSize) this.#cached.delete(id);
    }
  }

  async #read(id: string): Promise<Session> {
    const store = this.#store;
    const recent = await recentOfSession(store, id, LIMITS.restoredReceipts);
    const session = new Session(id, recent.length > 0 ? await turnsOfSession(store, id) : []);
    for (const entry of recent) session.remember(entry);
    const notes = recent.length > 0 ? await taintOfSession(store, id, POLICY_LIMITS.sessionNotes) : [];
    for (const [sequence, taint] of notes) session.memory.add(sequence, noteIn(taint));
    session.forget(this.#isBeingErased);
    // It was asked for, so something is about to be added.
    session.hasEnded = false;
    this.shrinkTo(LIMITS.cachedSessions - 1);
    this.#cached.set(id, session);
    return session;
  }
}
