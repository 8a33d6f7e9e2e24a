// Goes through the segments from the newest back. Where one has no row in the index, each of its calls is a candidate.
import type { Database } from "../../store/database.ts";
import { indexRowOf, segmentsOf } from "../../store/search-index.ts";
import type { Place } from "../../store/views/calls.ts";
import type { Filter } from "../../store/views/filter.ts";
import { placesIn, testOfSegments } from "../../store/views/segments.ts";
import type { Query } from "./query.ts";
import { candidatesIn } from "./segment.ts";
import { indexVersion } from "./version.ts";

/** SQLite works on so many segments ahead of the one that is due. */
const READ_AHEAD = 4;

const newestFirst = (one: Place, other: Place): number => other[0] - one[0] || other[1] - one[1];

/** `places` are newest first. */
function takeNewerThan(places: Place[], time: number): Place[] {
  const older = places.findIndex((place) => place[0] <= time);
  return places.splice(0, older < 0 ? places.length : older);
}

async function candidatesOf(database: Database, segment: number, filter: Filter, query: Query): Promise<Place[]> {
  const row = await indexRowOf(database, indexVersion(), segment);
  let among: number[] | undefined;
  try {
    among = row && candidatesIn(segment, row.body, query);
  } catch {
    // A damaged row is as good as none, and `verify --full` names it.
  }
  return among?.length === 0 ? [] : placesIn(database, segment, filter, among);
}

/** The first receipts of the filter's calls that may match, newest first, in batches that may be empty. */
export async function* scanFor(
  database: Database,
  filter: Filter,
  query: Query,
  below: Place = [Number.MAX_SAFE_INTEGER, 0],
): AsyncGenerator<number[]> {
  const { since = Number.MIN_SAFE_INTEGER, until = Number.MAX_SAFE_INTEGER } = filter;
  const mayHaveCalls = await testOfSegments(database, filter);
  const segments = (await segmentsOf(database, indexVersion())).filter(
    ({ segment, oldest, newest }) => newest >= since && oldest <= Math.min(until, below[0]) && mayHaveCalls(segment),
  );
  const reads: Promise<Place[]>[] = [];
  // Segments overlap in time, so each one's calls wait while another that is not read yet may have a newer one.
  const waiting: Place[][] = [];
  try {
    for (let at = 0; at < segments.length; at += 1) {
      for (const { segment } of segments.slice(at + reads.length, at + READ_AHEAD)) {
        const read = candidatesOf(database, segment, filter, query);
        // It is awaited below, in its turn.
        read.catch(() => {});
        reads.push(read);
      }
      const found = (await reads.shift()) ?? [];
      waiting.push(found.filter((place) => newestFirst(place, below) > 0).sort(newestFirst));
      const unread = segments[at + 1]?.newest ?? Number.NEGATIVE_INFINITY;
      const due = waiting.flatMap((places) => takeNewerThan(places, unread));
      yield due.sort(newestFirst).map(([, sequence]) => sequence);
    }
  } finally {
    await Promise.allSettled(reads);
  }
}
