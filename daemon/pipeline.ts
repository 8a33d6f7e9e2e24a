// The one path to a receipt: adapt, redact, classify, judge, sign, commit.

import { Refusal } from "../common/errors.ts";
import { SerialQueue } from "../common/serial-queue.ts";
import { messageOf } from "../emitter-sdk/errors.ts";
import type { Event } from "../hosts/model.ts";
import { adapt, type Payload } from "../hosts/sources.ts";
import { canonical } from "../receipt/canonical.ts";
import type { Entry } from "../receipt/types.ts";
import type { Chain, SignOptions } from "./chain/chain.ts";
import { draftOf, type Origin } from "./chain/draft.ts";
import type { Feature } from "./feature.ts";
import { classify } from "./gate/classify.ts";
import type { Gate } from "./gate/gate.ts";
import type { Intake } from "./intake.ts";
import type { Job, Prepared } from "./prepare/job.ts";
import { redact } from "./prepare/redact.ts";
import type { Settings } from "./prepare/settings.ts";
import type { Session } from "./sessions/session.ts";

/** A sender's payload, an event that the daemon itself vouches for, or events that a feature has prepared and picked. */
export type Arrival = Payload | Event | Prepared[];

export interface Recorded extends Entry {
  event: Prepared;
  hash: string;
}

/** The steps that need no state of the daemon's, so that a worker can take them. */
export function prepare(job: Job, settings: Settings): Prepared[] {
  return adapt(job)
    .map((event) => (job.isRepeat?.(event) ? headOf(event) : event))
    .map((event) => classify(event, redact(event, settings, job), settings, job));
}

function headOf({ role, channel, name, status, sessionId, callId, onlyIf }: Event): Event {
  return { role, channel, name, status, sessionId, callId, onlyIf };
}

/** Events that were signed, and whose commit failed. */
export class Unstored extends Refusal {
  readonly events: Prepared[];

  constructor(cause: unknown, recorded: Recorded[]) {
    super("storage", messageOf(cause));
    this.events = recorded.map(({ event }) => event);
  }
}

interface Parts {
  intake: Intake;
  gate: Gate;
  chain: Chain;
  features: readonly Pick<Feature, "signed">[];
}

export class Pipeline {
  readonly #parts: Parts;
  readonly #underWay = new Set<Promise<unknown>>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Resolves once the receipts are on disk. Rejects with a `Refusal` if they never will be. */
  async record(arrival: Arrival, origin: Origin = {}, effects?: SignOptions): Promise<Recorded[]> {
    const { intake, chain } = this.#parts;
    const prepared = intake.prepare(arrival);
    const recorded: Recorded[] = [];
    const commits = new Set<Promise<void>>();
    const signing = (origin.queue ?? new SerialQueue()).run(async () => {
      await intake.inSession(arrival, prepared, (event, session) => {
        for (const due of session?.place(event, chain.nextSequence) ?? [event]) {
          recorded.push(this.#judgeAndSign(due, session, origin, effects));
          commits.add(chain.flushed());
        }
      });
      // An event that needs no receipt rests on earlier ones, which must be on disk as well.
      if (commits.size === 0) commits.add(chain.flushed());
    });
    this.#underWay.add(signing);
    await signing.finally(() => this.#underWay.delete(signing));
    for (const commit of commits) await commit.catch((cause) => Promise.reject(new Unstored(cause, recorded)));
    return recorded;
  }

  /** Resolves once every event that has come so far is on disk, or refused. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#underWay);
    await Promise.allSettled([this.#parts.chain.flushed()]);
  }

  #judgeAndSign(event: Prepared, session: Session | undefined, origin: Origin, effects?: SignOptions): Recorded {
    const { gate, chain, features } = this.#parts;
    if (session) gate.judge(event, session, chain.nextSequence);
    const layers = {
      details: event.details && canonical(event.details),
      content: event.content && canonical(event.content),
    };
    const { receipt, hash } = chain.sign(draftOf(event, origin, session && session.count + 1, layers), layers, effects);
    const recorded = { event, receipt, details: event.details ?? null, hash };
    session?.remember(recorded, event);
    for (const feature of features) feature.signed?.(recorded);
    return recorded;
  }
}
