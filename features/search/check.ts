// An index that nobody checks is a place to hide a call, so `verify --full` builds each row again.
import { isDeepStrictEqual } from "node:util";
import { Flaw } from "../../receipt/flaw.ts";
import type { Database } from "../../store/database.ts";
import { type IndexRow, indexedSegments, indexRowOf, SEGMENT_RECEIPTS } from "../../store/search-index.ts";
import { IndexWorker } from "./index-worker.ts";
import { haveSameTerms } from "./segment.ts";
import { indexVersion } from "./version.ts";

const areSame = (one: IndexRow, other: IndexRow): boolean =>
  one.oldest === other.oldest && one.newest === other.newest && haveSameTerms(one.body, other.body);

function flawIn(segment: number): Flaw {
  const receipts = `${Math.max(segment * SEGMENT_RECEIPTS, 1)} to ${(segment + 1) * SEGMENT_RECEIPTS - 1}`;
  return new Flaw("index", `The search index of receipts ${receipts} differs from them, so a search may miss some.`);
}

/** Rows of another version are not checked, since no search uses them. */
export async function searchIndexFlaw(database: Database, path: string): Promise<Flaw | undefined> {
  const [version, worker] = [indexVersion(), new IndexWorker(path)];
  try {
    for (const segment of await indexedSegments(database, version)) {
      const stored = await indexRowOf(database, version, segment);
      if (!stored || areSame(stored, await worker.build(segment))) continue;
      // If its calls have changed in the meantime, that has deleted it.
      if (isDeepStrictEqual(stored, await indexRowOf(database, version, segment))) return flawIn(segment);
    }
    return undefined;
  } finally {
    worker.close();
  }
}
