// What every part of the feature works with.
import { join } from "node:path";
import { SerialQueue } from "../../../common/serial-queue.ts";
import type { Origin } from "../../../daemon/chain/draft.ts";
import { ownEvent } from "../../../daemon/chain/own-event.ts";
import type { Daemon } from "../../../daemon/feature.ts";
import { redact } from "../../../daemon/prepare/redact.ts";
import type { Event } from "../../../hosts/model.ts";
import { sequenceOf } from "../../../receipt/types.ts";
import { recordsOf } from "../read-records.ts";
import type { ContextByEvent, FactsByEvent, LessonsEvent } from "../records.ts";
import { LessonFinder } from "./finder.ts";

interface Extras<Name extends LessonsEvent> extends Pick<Event, "sessionId" | "cwd" | "input" | "error"> {
  status?: Event["status"];
  origin?: Origin;
  /** Made of kept details, which are redacted already. It is stored as it is, so that it stays what the model saw. */
  derived?: Name extends keyof ContextByEvent ? ContextByEvent[Name] : never;
}

export class LessonsContext {
  readonly daemon: Daemon;
  readonly finder: LessonFinder;
  /** All the work is done in turn, so that nothing is derived from a receipt while it is being forgotten. */
  readonly queue = new SerialQueue();

  constructor(daemon: Daemon) {
    this.daemon = daemon;
    this.finder = new LessonFinder(daemon, join(daemon.paths.private, "lessons.db"));
  }

  /** The daemon can't read sealed details, and must keep nothing in the clear. */
  get isSealed(): boolean {
    return this.daemon.config.current.details.recipient !== undefined;
  }

  /** Resolves with the receipt's sequence, once it is durable. */
  async sign<Name extends LessonsEvent>(
    name: Name,
    lessons: FactsByEvent[Name],
    extras: Extras<Name> = {},
  ): Promise<number> {
    const { origin: { id, peer } = {}, derived, ...rest } = extras;
    const { pipeline, preparer } = this.daemon;
    const { prepared: event } = redact(
      ownEvent(name, { ...rest, facts: { lessons }, context: derived && {} }),
      preparer.settings,
    );
    if (event.details && derived) event.details.context = derived;
    const [recorded] = await pipeline.record([event], { id, peer });
    return recorded ? sequenceOf(recorded.receipt) : 0;
  }

  /** Nothing for a session in which lessons are off. */
  async enrolmentOf(session: string): Promise<FactsByEvent["lessons-session"] | undefined> {
    return (await recordsOf(this.daemon.store, "lessons-session", { session }))[0]?.facts;
  }

  /** As the receipts spell it. */
  redacted(text: string): string {
    return this.daemon.preparer.settings.name(text);
  }
}
