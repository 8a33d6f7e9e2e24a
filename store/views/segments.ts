// A filter, applied to the chain a segment at a time.
import type { Database } from "../database.ts";
import { inSegment, SEGMENT_RECEIPTS } from "../search-index.ts";
import type { Place } from "./calls.ts";
import type { Filter } from "./filter.ts";
import { conditionOf, isNarrow, select, selectionOf } from "./selection.ts";

/** The places of the filter's calls that begin in a segment, in the order of the chain. `among` leaves out all others. */
export async function placesIn(
  database: Database,
  segment: number,
  filter: Filter,
  among?: number[],
): Promise<Place[]> {
  const [from, part] = among
    ? ["json_each($among) CROSS JOIN facts f", "f.sequence = value"]
    : ["facts f NOT INDEXED", inSegment("$segment")];
  const sql = `SELECT json_group_array(json_array(f.time, f.sequence)) AS list FROM ${from}
    WHERE ${part} AND ${conditionOf(filter)}`;
  const [row] = await select<{ list: string }>(database, sql, filter, { segment, among: JSON.stringify(among) });
  return JSON.parse(row?.list ?? "[]");
}

/** Tells whether a segment may have a call of the filter, where that is quick to know. */
export async function testOfSegments(database: Database, filter: Filter): Promise<(segment: number) => boolean> {
  if (!isNarrow(filter)) return () => true;
  const { from, where } = selectionOf(filter);
  const sql = `SELECT DISTINCT f.sequence / ${SEGMENT_RECEIPTS} AS segment FROM ${from} WHERE ${where}`;
  const segments = new Set((await select<{ segment: number }>(database, sql, filter)).map((row) => row.segment));
  return (segment) => segments.has(segment);
}
