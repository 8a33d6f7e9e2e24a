// Builds the rows of the index.
import { Progress } from "../../common/terminal.ts";
import type { Database } from "../../store/database.ts";
import { type IndexRow, IndexWriter, periodOf, segmentsToIndex } from "../../store/search-index.ts";
import { inPages } from "../../store/views/calls.ts";
import { placesIn } from "../../store/views/segments.ts";
import { TERM_KINDS } from "./query.ts";
import { SegmentBuilder } from "./segment.ts";
import { TERMS } from "./terms.ts";
import { indexVersion } from "./version.ts";
import { mapCalls } from "./whole-calls.ts";

export async function buildRow(database: Database, segment: number): Promise<IndexRow> {
  const builder = new SegmentBuilder();
  const sequences = (await placesIn(database, segment, {})).map(([, sequence]) => sequence);
  for (const page of inPages(sequences)) {
    const terms = await mapCalls(database, page, (call) => TERM_KINDS.map((kind) => TERMS[kind](call)));
    for (const [at, sequence] of page.entries()) builder.add(sequence, terms[at]);
  }
  return { ...(await periodOf(database, segment)), body: builder.finish() };
}

/** Brings the index of a store up to date, where nothing else writes to that. */
export async function updateIndex(database: Database): Promise<void> {
  const writer = new IndexWriter(database);
  const [segments, progress] = [await segmentsToIndex(database, indexVersion()), new Progress()];
  for (const [done, segment] of segments.entries()) {
    progress.show(`Indexing for search: ${Math.floor((100 * done) / segments.length)}%`);
    await writer.write(segment, indexVersion(), () => buildRow(database, segment));
  }
  progress.clear();
}
