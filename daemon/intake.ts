// Brings an event to where it can be judged and signed with no further wait: prepared, complete, and beside its session.

import type { Payload } from "../hosts/sources.ts";
import type { Feature } from "./feature.ts";
import type { Repositories } from "./gate/repositories.ts";
import type { Arrival } from "./pipeline.ts";
import type { Questions, Repository } from "./policy/surroundings.ts";
import type { Prepared } from "./prepare/job.ts";
import type { Preparer } from "./prepare/preparer.ts";
import { redact } from "./prepare/redact.ts";
import type { Session } from "./sessions/session.ts";
import type { Sessions } from "./sessions/sessions.ts";

interface Parts {
  preparer: Preparer;
  sessions: Sessions;
  repositories: Repositories;
  features: readonly Pick<Feature, "route" | "lookAt" | "annotate">[];
}

export class Intake {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Begins at once, while earlier events of the same sender are still on their way. */
  prepare(arrival: Arrival): Promise<Prepared[]> {
    const { preparer, sessions } = this.#parts;
    if (Array.isArray(arrival)) return Promise.resolve(arrival);
    if (!("payload" in arrival)) return Promise.resolve([redact(arrival, preparer.settings).prepared]);
    const prepared = preparer.run(arrival, (event) => sessions.isRepeat(event));
    // It may fail before its turn comes.
    prepared.catch(() => {});
    return prepared;
  }

  /** Calls `sign` for each event. A session may leave memory at any `await`, so `sign` must not wait for anything. */
  async inSession(
    arrival: Arrival,
    prepared: Promise<Prepared[]>,
    sign: (event: Prepared, session: Session | undefined) => void,
  ): Promise<void> {
    const { preparer, sessions, features } = this.#parts;
    for (const [index, first] of (await prepared).entries()) {
      for (const feature of features) feature.route?.(first);
      const event = "payload" in arrival && mayNeedLookups(first) ? await this.#complete(arrival, index, first) : first;
      const { recipient } = preparer.settings.config.details;
      if (recipient !== undefined) await (await import("./prepare/seal.ts")).sealLayers(event, recipient);

      const { sessionId } = event;
      let session: Session | undefined;
      while (sessionId !== undefined && !(session = sessions.find(sessionId))) await sessions.load(sessionId);
      for (const feature of features) feature.annotate?.(event);
      sign(event, session);
    }
  }

  /** Prepares an event again, with what it could not know by itself. */
  async #complete(payload: Payload, index: number, event: Prepared): Promise<Prepared> {
    const { preparer, sessions } = this.#parts;
    const { sessionId, call, details, questions } = event;
    const secrets =
      mayEcho(event) && sessionId !== undefined ? (await sessions.load(sessionId)).secretsOf(event) : undefined;
    // A restart has lost the secrets that this result may repeat, so it is only digested.
    if (secrets === "lost")
      return { ...event, content: undefined, details: details && { ...details, error: undefined, output: undefined } };
    if (!secrets && !questions) return event;
    const job = { ...payload, secrets, repositories: questions ? await this.#lookAt(questions) : {} };
    const again = (await preparer.run(job))[index];
    payload.payload = job.payload;
    return again ? Object.assign(again, { sessionId, call }) : event;
  }

  async #lookAt(questions: Questions): Promise<Record<string, Repository>> {
    const { features, repositories } = this.#parts;
    return (await features.find(({ lookAt }) => lookAt)?.lookAt?.(questions)) ?? repositories.lookAt(questions.paths);
  }
}

/** An ending that does not repeat its call's arguments can't tell which words of its result were secrets in them. */
function mayEcho({ role, inputKey, details, content }: Prepared): boolean {
  return role === "end" && inputKey === undefined && (details?.error ?? details?.output ?? content) !== undefined;
}

function mayNeedLookups(event: Prepared): boolean {
  return event.questions !== undefined || mayEcho(event);
}
