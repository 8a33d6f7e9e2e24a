import { SerialQueue } from "../../common/serial-queue.ts";
import type { Origin } from "../../daemon/chain/draft.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import type { Prepared } from "../../daemon/prepare/job.ts";
import { redact } from "../../daemon/prepare/redact.ts";
import { sequenceOf } from "../../receipt/types.ts";
import { wasForgotten } from "../../store/queries/recovery.ts";
import { gapEvent } from "../gaps/event.ts";
import { type Due, type Head, Planner } from "./plan.ts";

/** The reply to a `transcript` request. */
export type Added = {
  /** Calls that had no receipt. */
  calls: number;
  /** Calls whose ending the chain lacked. */
  endings: number;
  /** New gaps, for calls that no hook reported. */
  gaps: number;
  /** Gaps that were made up for, those new ones included. */
  recovered: number;
};

type Candidate = Head & { event: Prepared };

/** From the prepared event, since a receipt holds ids as the redactor left them. */
function candidateOf(event: Prepared): Candidate {
  const { sessionId = "", callId, tool, status, time = "", inTranscript, facts } = event;
  const { until = time, ifUnknown = "skip" } = inTranscript ?? {};
  const times = { time: Date.parse(time), until: Date.parse(until) };
  return { event, sessionId, callId, tool, status, background: facts.background, ifUnknown, ...times };
}

/** A receipt that completes a call has the time of its ending, and any other the time that the call was made. */
function receiptFor({ found: { event }, isKnown, call, recovers }: Due<Candidate>): Prepared {
  const facts = { ...event.facts, recovers: recovers.length > 0 ? recovers : undefined };
  return { ...event, call, facts, time: isKnown ? event.inTranscript?.until : event.time };
}

/** Signs what a process of the user's found in transcripts, as far as the chain lacks it. */
export function transcripts({
  catchUp,
  pipeline,
  preparer,
  store,
}: Pick<Daemon, "catchUp" | "pipeline" | "preparer" | "store">): Feature {
  const planner = new Planner(store);
  /** One request at a time, each durable before the next is compared with the store. */
  const queue = new SerialQueue();

  function gapFor({ found }: Due<Candidate>): Prepared {
    const { sessionId: session = "", callId = "", tool = "", time = "" } = found.event;
    const { settings } = preparer;
    const note = {
      channel: found.event.facts.agent ?? "",
      cause: "unreported",
      event: "",
      session,
      calls: [callId],
      tool,
      time,
    };
    return redact(gapEvent(note, settings), settings).prepared;
  }

  async function add(events: Prepared[], origin: Origin): Promise<Added> {
    await catchUp();
    await pipeline.settled();
    const due = await planner.dueAmong(events.map(candidateOf));
    for (const { found, isKnown } of due) {
      // The transcript still has what the user had erased.
      if (isKnown && (await wasForgotten(store, found.sessionId, found.callId ?? ""))) found.event.details = undefined;
    }

    // Gaps go first, in a commit of their own: after a crash they are open gaps like any other.
    const unreported = due.filter((one) => one.needsGap);
    const gaps = await pipeline.record(unreported.map(gapFor));
    for (const [index, { receipt }] of gaps.entries()) unreported[index]?.recovers.push(sequenceOf(receipt));
    await pipeline.record(due.map(receiptFor), origin);

    const calls = due.filter(({ found }) => found.callId !== undefined);
    return {
      calls: calls.filter((one) => !one.isKnown).length,
      endings: calls.filter((one) => one.isKnown).length,
      gaps: gaps.length,
      recovered: due.reduce((sum, one) => sum + one.recovers.length, 0),
    };
  }

  return {
    requests: {
      async transcript({ payload, peer }) {
        const events = await preparer.run({ kind: "transcript", payload });
        return queue.run(() => add(events, { peer }));
      },
    },
  };
}
