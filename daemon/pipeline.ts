import { canonical } from "../receipt/canonical.ts";
import type { AppendOptions } from "./chain/chain.ts";
import { draftOf } from "./draft.ts";
import type { Event } from "./event.ts";
import type { Daemon, Origin, Recorded, Request } from "./feature.ts";
import type { Host } from "./hosts/index.ts";
import { Lane } from "./lane.ts";
import { type Prepared, prepare } from "./prepare/prepare.ts";
import { sealDetails } from "./prepare/sealed.ts";
import type { Session } from "./session.ts";

type Parts = Pick<Daemon, "chain" | "config" | "features" | "preparer" | "sessions">;
type Signed = Recorded & { durable: Promise<void> };

/** The one path to a receipt: adapt, redact, judge, sign, commit. Each method resolves only after the commit. */
export class Pipeline {
  readonly #parts: Parts;
  readonly #admitting = new Set<Promise<unknown>>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Records what a host sent. */
  submit(host: Host, request: Request): Promise<Recorded[]> {
    return this.admit(() => this.#parts.preparer.prepare(host, request.payload), request);
  }

  /** Records an event that the daemon itself vouches for. */
  record(event: Event, origin: Origin = {}, options?: AppendOptions): Promise<Recorded[]> {
    return this.admit(async () => [prepare(event, this.#parts.preparer.settings)], origin, options);
  }

  /** Records the events that `produce` gives, when it is their lane's turn. */
  async admit(produce: () => Promise<Prepared[]>, origin: Origin, options?: AppendOptions): Promise<Recorded[]> {
    const admission = (origin.lane ?? new Lane()).run(async () => this.#signAll(await produce(), origin, options));
    this.#admitting.add(admission);
    const signed = await admission.finally(() => this.#admitting.delete(admission));
    // An event that needs no receipt rests on earlier ones, which must be durable as well.
    if (signed.length === 0) await this.#parts.chain.flushed();
    for (const { durable } of signed) await durable;
    return signed;
  }

  /** Resolves once every event that has come so far is durable, or refused. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#admitting);
    await Promise.allSettled([this.#parts.chain.flushed()]);
  }

  async #signAll(events: Prepared[], origin: Origin, options?: AppendOptions): Promise<Signed[]> {
    const { config, features, sessions } = this.#parts;
    const { recipient } = config.current.details;
    if (recipient !== undefined) await sealDetails(events, recipient);

    const signed: Signed[] = [];
    for (const event of events) {
      for (const feature of features) feature.route?.(event);
      if (event.sessionId === undefined) signed.push(this.#sign(event, undefined, origin, options));
      else {
        await sessions.with(event.sessionId, (session) => {
          for (const due of session.resolve(event)) signed.push(this.#sign(due, session, origin, options));
        });
      }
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
