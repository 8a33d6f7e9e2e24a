import { Refusal } from "../../common/errors.ts";
import { logFault } from "../../common/log.ts";
import { poll } from "../../common/poll.ts";
import { SerialQueue } from "../../common/serial-queue.ts";
import { DAY_MS } from "../../common/time.ts";
import type { Origin } from "../../daemon/chain/draft.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { parsePayload, requiredName } from "../../hosts/payload.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { rangesOf } from "../../receipt/ranges.ts";
import { sequencesWithContent } from "../../store/content.ts";
import { type Forgettable, sequencesWithDetails } from "../../store/queries/sessions.ts";
import { type Erasure, erase } from "./erase.ts";

/** How many receipts' details were erased, and how many of those had been edited. */
export type Forgotten = { erased: number; tampered: number };

const RETENTION_CHECK_MS = 3_600_000;
/** So that no one commit keeps emitters waiting, and no receipt grows without bound. */
const ERASURES_PER_RECEIPT = 4096;
const WAL_TIMEOUT_MS = 30_000;

function forgettableIn(request: JsonObject): Forgettable {
  if (typeof request.sequence === "number") return { sequence: request.sequence };
  if (typeof request.before === "number") return { before: request.before };
  return { session: requiredName(request, "session") };
}

export function forgetting(daemon: Pick<Daemon, "config" | "forget" | "pipeline" | "store" | "writer">): Feature {
  const { config, forget, pipeline, store, writer } = daemon;
  const oneAtATime = new SerialQueue();
  let isInWal = false;

  /** The WAL still has the pages as they were, until no reader needs them. */
  async function emptyWal(): Promise<void> {
    isInWal = !(await poll(() => writer.emptyWal(), 100, WAL_TIMEOUT_MS));
    if (!isInWal) return;
    const message =
      "The details are erased, but a reader or a backup keeps their old copy in the WAL. Forget again once it has ended.";
    throw new Refusal("failed", message);
  }

  async function eraseAll(erasure: Erasure, sequences: number[], origin: Origin = {}): Promise<Forgotten> {
    let tampered = 0;
    for (let start = 0; start < sequences.length; start += ERASURES_PER_RECEIPT) {
      const ranges = rangesOf(sequences.slice(start, start + ERASURES_PER_RECEIPT));
      // What was derived goes first: once the details are gone, forgetting again would not lead to it.
      if (erasure === "forget") await forget(ranges);
      tampered += (await erase(daemon, erasure, ranges, origin)).length;
    }
    return { erased: sequences.length, tampered };
  }

  async function forgetAll(what: Forgettable, origin?: Origin): Promise<Forgotten> {
    await pipeline.settled();
    return eraseAll("forget", await sequencesWithDetails(store, what), origin);
  }

  async function eraseWhatIsOld(): Promise<void> {
    const { details, content } = config.current;
    const ago = (days: number): number => Date.now() - days * DAY_MS;
    const old = details.retention_days && (await forgetAll({ before: ago(details.retention_days) })).erased;
    const { erased } = await eraseAll("expire", await sequencesWithContent(store, ago(content.retention_days)));
    if (erased > 0) await writer.freeErasedContent();
    if (old || erased > 0 || isInWal) await emptyWal();
  }

  function applyRetention(): void {
    oneAtATime.run(eraseWhatIsOld).catch((error) => logFault("Erasing what is old", error));
  }

  const timer = setInterval(applyRetention, RETENTION_CHECK_MS);
  config.on("change", applyRetention);

  return {
    commands: {
      forget: ({ id, peer, payload }) =>
        oneAtATime.run(async (): Promise<Forgotten> => {
          const what = forgettableIn(parsePayload(payload));
          const forgotten = await forgetAll(what, { id, peer });
          // The call may have ended between the first look and the daemon's learning that it is forgotten.
          if ("sequence" in what) forgotten.erased += (await forgetAll(what, { peer })).erased;
          await emptyWal();
          return forgotten;
        }),
    },
    ready: applyRetention,
    drain() {
      clearInterval(timer);
      return oneAtATime.idle();
    },
  };
}
