import { SerialQueue } from "../../common/serial-queue.ts";
import type { Origin } from "../../daemon/chain/draft.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import type { Prepared } from "../../daemon/prepare/job.ts";
import { redact } from "../../daemon/prepare/redact.ts";
import { sequenceOf } from "../../receipt/types.ts";
import { gapEvent } from "../gaps/index.ts";
import type { Added } from "./added.ts";
import { nameOf, type Placed, placed, stillDue } from "./checks.ts";
import { READING } from "./limits.ts";

function countsOf(due: Placed[], gaps: number): Added {
  const count = (role: string, isKnown = false): number =>
    due.filter((one) => one.event.role === role && one.isKnown === isKnown).length;
  const recovered = due.reduce((sum, { event }) => sum + (event.facts.recovers?.length ?? 0), 0);
  return {
    calls: count("end"),
    endings: count("end", true),
    prompts: count("prompt"),
    replies: count("turn-end"),
    gaps,
    recovered,
  };
}

/** Signs what a process of the user's found in transcripts, once however many of them find it. */
export function transcripts({ pipeline, preparer, store }: Pick<Daemon, "pipeline" | "preparer" | "store">): Feature {
  const [checking, signing] = [new SerialQueue(), new SerialQueue()];
  /** The names of the events that are on their way to the store. */
  const underWay = new Set<string>();

  /** Gaps go first, in a commit of their own: after a crash they are open gaps like any other. */
  async function signGapsFor(events: Prepared[]): Promise<number> {
    if (events.length === 0) return 0;
    const { settings } = preparer;
    const gaps = events.map(({ sessionId: session = "", callId = "", tool = "", time = "", facts }) => {
      const note = { channel: facts.agent ?? "", cause: "unreported", event: "", session, calls: [callId], tool, time };
      return redact(gapEvent(note, settings), settings).prepared;
    });
    for (const [index, { receipt }] of (await pipeline.record(gaps, { queue: signing })).entries()) {
      Object.assign(events[index]?.facts ?? {}, { recovers: [sequenceOf(receipt)] });
    }
    return gaps.length;
  }

  /** Resolves once the events are in line to be signed, so that the next request can be checked meanwhile. */
  async function begin(events: Prepared[], { peer }: Origin): Promise<{ added: Promise<Added> }> {
    // In this order: an event leaves the set only once the store has it.
    const due = await placed(
      store,
      await stillDue(
        store,
        events.filter((event) => !underWay.has(nameOf(event))),
      ),
    );
    const signed = due.map(({ event }) => event);
    const gaps = await signGapsFor(signed.filter((event) => event.inTranscript?.isUnreported));
    const names = signed.map(nameOf);
    for (const name of names) underWay.add(name);
    const recording = pipeline.record(signed, { peer, queue: signing }).finally(() => {
      for (const name of names) underWay.delete(name);
    });
    return { added: recording.then(() => countsOf(due, gaps)) };
  }

  return {
    requests: {
      async transcript({ payload, peer }) {
        const job = { kind: "transcript", payload };
        const prepared = payload.length < READING.workerBytes ? preparer.run(job) : preparer.runInBackground(job);
        // It may fail before its turn comes.
        prepared.catch(() => {});
        return (await checking.run(async () => begin(await prepared, { peer }))).added;
      },
    },
  };
}
