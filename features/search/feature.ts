// The daemon keeps the index up to date, off the path of any event.
import { logFault } from "../../common/log.ts";
import { Throttle } from "../../common/throttle.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { SEGMENT_RECEIPTS, segmentsToIndex } from "../../store/search-index.ts";
import { IndexWorker } from "./index-worker.ts";
import { indexVersion } from "./version.ts";

export function searchIndex(daemon: Pick<Daemon, "chain" | "paths" | "store" | "writer">): Feature {
  const { chain, paths, store, writer } = daemon;
  const version = indexVersion();
  const worker = new IndexWorker(paths.store, { isInBackground: true });
  let isStopping = false;
  let sizeAtLastLook = chain.durableSize;
  let delayMs = LIMITS.searchIndexMs;

  async function update(): Promise<void> {
    const segments = await segmentsToIndex(store, version);
    if (isStopping) return;
    const isBurst = chain.durableSize - sizeAtLastLook > SEGMENT_RECEIPTS;
    sizeAtLastLook = chain.durableSize;
    // Recording comes first, as long as a search can still read the rest in a few seconds.
    if (isBurst && segments.length * SEGMENT_RECEIPTS < LIMITS.unindexedReceipts) return updates.ask();
    for (const segment of segments) {
      if (isStopping) return;
      await writer.searchIndex.write(segment, version, () => worker.build(segment));
    }
  }

  async function tryToUpdate(): Promise<void> {
    try {
      await update();
      delayMs = LIMITS.searchIndexMs;
    } catch (error) {
      logFault("Indexing for search", error);
      delayMs = LIMITS.searchIndexRetryMs;
    }
  }

  const updates = new Throttle(tryToUpdate, () => delayMs);
  chain.on("commit", () => updates.ask());

  return {
    ready: () => updates.ask(),
    async close() {
      isStopping = true;
      await updates.flush();
      worker.close();
    },
  };
}
