import { SerialQueue } from "../common/serial-queue.ts";
import type { Host } from "../hosts/index.ts";
import type { Event } from "../hosts/model.ts";
import { canonical } from "../receipt/canonical.ts";
import type { AppendOptions } from "./chain/chain.ts";
import { draftOf } from "./chain/draft.ts";
import type { Daemon, Origin, Recorded, Request } from "./feature.ts";
import { type Prepared, prepare } from "./prepare/prepare.ts";
import { sealDetails } from "./prepare/sealed.ts";
import type { Session } from "./sessions/session.ts";

type Parts = Pick<Daemon, "chain" | "config" | "features" | "preparer" | "sessions">;
type Signed = Recorded & { durable: Promise<void> };

async function afterCommits<Result>({
  result,
  commits,
}: {
  result: Result;
  commits: Promise<void>[];
}): Promise<Result> {
  for (const commit of commits) await commit;
  return result;
}

/** The one path to a receipt: adapt, redact, judge, sign, commit. Each method resolves only after the commit. */
export class Pipeline {
  readonly #parts: Parts;
  readonly #admitting = new Set<Promise<unknown>>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Records what a host sent. */
  submit(host: Host, request: Request): Promise<Recorded[]> {
    return this.submitFor(host, request, (recorded) => recorded);
  }

  /** `submit` for a caller with many events in flight: only what `pick` takes of each is held until the commit. */
  submitFor<Result>(host: Host, request: Request, pick: (recorded: Recorded[]) => Result): Promise<Result> {
    const prepared = this.#parts.preparer.prepare(host, request.payload);
    // It may fail before its queue gets to it.
    prepared.catch(() => {});
    return this.#admit(() => prepared, request, pick);
  }

  /** Records an event that the daemon itself vouches for. */
  record(event: Event, origin: Origin = {}, options?: AppendOptions): Promise<Recorded[]> {
    return this.admit(async () => [prepare(event, this.#parts.preparer.settings)], origin, options);
  }

  /** Records the events that `produce` gives, when it is their queue's turn. */
  admit(produce: () => Promise<Prepared[]>, origin: Origin, options?: AppendOptions): Promise<Recorded[]> {
    return this.#admit(produce, origin, (recorded) => recorded, options);
  }

  /** Resolves once every event that has come so far is durable, or refused. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#admitting);
    await Promise.allSettled([this.#parts.chain.flushed()]);
  }

  #admit<Result>(
    produce: () => Promise<Prepared[]>,
    origin: Origin,
    pick: (recorded: Recorded[]) => Result,
    options?: AppendOptions,
  ): Promise<Result> {
    const admission = (origin.queue ?? new SerialQueue()).run(async () => {
      try {
        const signed = await this.#signAll(await produce(), origin, options);
        // An event that needs no receipt rests on earlier ones, which must be durable as well.
        const commits = new Set(
          signed.length > 0 ? signed.map(({ durable }) => durable) : [this.#parts.chain.flushed()],
        );
        return { result: pick(signed), commits: [...commits] };
      } finally {
        this.#admitting.delete(admission);
      }
    });
    this.#admitting.add(admission);
    return admission.then(afterCommits);
  }

  async #signAll(events: Prepared[], origin: Origin, options?: AppendOptions): Promise<Signed[]> {
    const { config, features, sessions } = this.#parts;
    const { recipient } = config.current.details;
    if (recipient !== undefined) await sealDetails(events, recipient);

    const signed: Signed[] = [];
    for (const event of events) {
      for (const feature of features) feature.route?.(event);
      const { sessionId } = event;
      let session: Session | undefined;
      while (sessionId !== undefined && !(session = sessions.find(sessionId))) await sessions.load(sessionId);
      for (const due of session?.resolve(event) ?? [event]) signed.push(this.#sign(due, session, origin, options));
    }
    return signed;
  }

  #sign(event: Prepared, session: Session | undefined, origin: Origin, options?: AppendOptions): Signed {
    const { chain, features } = this.#parts;
    if (session) for (const feature of features) feature.amend?.(event, session, chain.tip.size + 1);
    const details = event.details && canonical(event.details);
    const draft = draftOf(event, origin, session && session.count + 1, details);
    const { receipt, hash, durable } = chain.append(draft, details, options);
    session?.apply(receipt);
    return { event, receipt, details: event.details ?? null, hash, durable };
  }
}
