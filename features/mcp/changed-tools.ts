import { Refusal } from "../../common/errors.ts";
import { SerialQueue } from "../../common/serial-queue.ts";
import type { Origin } from "../../daemon/chain/draft.ts";
import { ownEvent } from "../../daemon/chain/own-event.ts";
import type { Daemon } from "../../daemon/feature.ts";
import type { Recorded } from "../../daemon/pipeline.ts";
import type { Prepared } from "../../daemon/prepare/job.ts";
import { TOOLS_ACCEPTED, TOOLS_PINNED } from "../../emitter-sdk/mcp-report.ts";
import type { JsonObject } from "../../receipt/json.ts";
import type { Pins } from "./pins.ts";

export type Accepted = { accepted: number[] };

/** Of the receipts that a list might call for, those that it does. */
function dueFor(pins: Pins, [list, ...changes]: Prepared[]): Prepared[] {
  const facts = list?.facts.mcp;
  if (!list || !facts) return [];
  if (pins.isNewServer(facts)) return list.name === TOOLS_PINNED ? [list] : [];
  const listed = new Set<string>();
  return changes.flatMap((event) => {
    const [tool] = event.facts.mcp?.tools ?? [];
    if (!tool) return [];
    const { name, fingerprint } = tool;
    const known = pins.definitionsOf(facts.name ?? "", name);
    if (listed.has(fingerprint) || known.some((definition) => definition.fingerprint === fingerprint)) return [];
    listed.add(fingerprint);
    return {
      ...event,
      facts: { ...event.facts, mcp: { ...event.facts.mcp, change: known.length > 0 ? "changed" : "appeared" } },
    };
  });
}

/** The only writer of pins. One step runs at a time, and counts once it is durable, so that none rests on a lost one. */
export class ChangedTools {
  readonly pins: Pins;
  readonly #pipeline: Daemon["pipeline"];
  readonly #oneAtATime = new SerialQueue();

  constructor(pins: Pins, pipeline: Daemon["pipeline"]) {
    this.pins = pins;
    this.#pipeline = pipeline;
  }

  compare(candidates: Prepared[], { peer }: Origin): Promise<void> {
    return this.#oneAtATime.run(async () => {
      const due = dueFor(this.pins, candidates);
      // Each is applied by itself, since a commit may fail after another has succeeded.
      const queue = new SerialQueue();
      const steps = due.map(async (event) => this.#apply(await this.#pipeline.record([event], { peer, queue })));
      await Promise.allSettled(steps);
      await Promise.all(steps);
    });
  }

  /** A change is named by its receipt, so that the user accepts what was shown and nothing newer. */
  accept({ sequences }: JsonObject, origin: Origin): Promise<Accepted> {
    if (!Array.isArray(sequences)) throw new Refusal("bad-event", "The request's sequences are not a list.");
    const named = new Set(sequences);
    return this.#oneAtATime.run(async () => {
      const accepted = this.pins.unaccepted.map(({ sequence }) => sequence).filter((sequence) => named.has(sequence));
      if (accepted.length === 0) return { accepted };
      const recorded = await this.#pipeline.record(ownEvent(TOOLS_ACCEPTED, { facts: { mcp: { accepted } } }), origin);
      this.#apply(recorded);
      return { accepted };
    });
  }

  #apply(recorded: Recorded[]): void {
    for (const { receipt } of recorded) this.pins.apply(receipt);
  }
}
