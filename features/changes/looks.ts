import { log, logFault } from "../../common/log.ts";
import { SerialQueue } from "../../common/serial-queue.ts";
import { within } from "../../common/within.ts";
import type { Daemon } from "../../daemon/feature.ts";
import type { Recorded } from "../../daemon/pipeline.ts";
import type { Prepared } from "../../daemon/prepare/job.ts";
import { EmitError } from "../../emitter-sdk/errors.ts";
import { rangesInclude } from "../../receipt/ranges.ts";
import type { Range } from "../../receipt/types.ts";
import { earlierWatchOf } from "../../store/queries/workspace.ts";
import { eventOf, gapFor, replySchema } from "./findings.ts";
import { CHANGES } from "./limits.ts";
import type { Finding } from "./protocol.ts";
import type { RecorderLink } from "./recorder-link.ts";
import { type Ask, WatchedSession } from "./watched-session.ts";

type Parts = Pick<Daemon, "pipeline" | "preparer" | "store">;

/** Asks the recorder for the looks that sessions call for, and signs what it finds, or that it did not. */
export class Looks {
  /** Least recently active first. */
  readonly sessions = new Map<string, WatchedSession>();
  readonly #parts: Parts;
  readonly #link: RecorderLink;
  readonly #sending = new SerialQueue();
  readonly #signing = new SerialQueue();
  readonly #forgotten: Range[] = [];
  #hurry = (): void => {};

  constructor(parts: Parts, link: RecorderLink) {
    this.#parts = parts;
    this.#link = link;
  }

  follow(id: string, recorded: Recorded): void {
    const session = this.sessions.get(id) ?? this.#add(id);
    this.sessions.delete(id);
    this.sessions.set(id, session);
    const ask = session.follow(recorded);
    if (ask) this.ask(session, ask);
  }

  ask(session: WatchedSession, ask: Ask): void {
    const done = this.#askAndSign(session, ask)
      .catch((error) => logFault("Signing a look at the workspace", error))
      .finally(() => {
        session.pending.delete(done);
        if (ask.kind === "after" && ask.request.ending !== "background") session.calls.delete(ask.request.call);
        if (ask.kind === "close" && session.lastRole === "session-end") this.sessions.delete(session.id);
      });
    session.pending.set(done, ask);
  }

  /** For a session that is over without having said so. */
  close(id: string): void {
    const session = this.sessions.get(id) ?? this.#add(id);
    this.ask(session, { kind: "close", request: session.requestAt(Date.now()) });
  }

  /** The changes of a call may be found after it has been forgotten. */
  forget(ranges: Range[]): void {
    const open = [...this.sessions.values()].flatMap((session) => [...session.calls.keys()]);
    for (const call of open) if (rangesInclude(ranges, call)) this.#forgotten.push([call, call]);
  }

  #add(id: string): WatchedSession {
    const [oldest] = this.sessions.keys();
    if (oldest !== undefined && this.sessions.size >= CHANGES.sessions) this.sessions.delete(oldest);
    const earlier = earlierWatchOf(this.#parts.store, id, CHANGES.openCalls);
    return new WatchedSession(
      id,
      earlier.catch(() => ({ hasLooks: false, starts: {} })),
    );
  }

  /**
   * The look after a call would take the processor from the agent, which is still busy with that call. So it waits a
   * moment, unless there is more to ask.
   */
  #turnOf(kind: Ask["kind"]): Promise<unknown> {
    this.#hurry();
    const due =
      kind === "after" && within(CHANGES.lookDelayMs, new Promise<void>((resolve) => (this.#hurry = resolve)));
    return this.#sending.run(async () => due);
  }

  async #askAndSign(session: WatchedSession, { kind, request }: Ask): Promise<void> {
    const starts = await session.restored;
    if (kind === "after") request.startedAt = Math.min(request.startedAt, starts[request.call] ?? request.startedAt);
    if (session.hasLooks && kind !== "close") this.#link.want();
    if (!session.hasLooks && !this.#link.isAttached && !this.#link.isExpected) return;
    await this.#turnOf(kind);
    const { findings, cause } = await this.#replyTo(kind, request, session);
    const { pipeline, preparer } = this.#parts;
    const origin = { queue: this.#signing };
    const signed = findings.map((found) => pipeline.record(this.#eventsOf(found), origin));
    if (cause && kind === "after" && request.ending !== "refused")
      signed.push(pipeline.record(gapFor(request.call, session.id, cause, preparer.settings), origin));
    await Promise.all(signed);
  }

  async #replyTo(
    kind: string,
    request: object,
    session: WatchedSession,
  ): Promise<{ findings: Finding[]; cause?: string }> {
    try {
      const { findings, missed } = replySchema.parse(
        await this.#link.ask(kind, { ...request, isHeld: this.#link.isAttached }),
      );
      if (missed?.cause === "failed") log(`A look at the workspace failed: ${missed.fault}.`);
      return { findings, cause: missed && `recorder-${missed.cause}` };
    } catch (error) {
      // A session that never had a recorder has missed nothing.
      if (error instanceof EmitError && error.code === "unreachable")
        return { findings: [], cause: session.hasLooks ? "recorder-down" : undefined };
      logFault("A look at the workspace", error);
      return { findings: [], cause: "recorder-failed" };
    }
  }

  #eventsOf(found: Finding): Prepared[] {
    const { calls, check } = found.facts;
    const sessions = found.sessions.map((id) => this.sessions.get(id));
    const secrets = sessions.flatMap((session) => calls.flatMap((call) => session?.calls.get(call)?.secrets ?? []));
    const isForgotten = [...calls, check ?? 0].some((call) => rangesInclude(this.#forgotten, call));
    for (const session of sessions) if (session) session.hasLooks = true;
    return found.sessions.map((id) => {
      const event = eventOf(found, id, this.#parts.preparer.settings, secrets);
      return isForgotten ? { ...event, details: undefined, content: undefined } : event;
    });
  }
}
