import { day, minute, moment } from "./format.ts";
import type { Query } from "./route.ts";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const MOST_BARS = 60;

export const PERIODS = [
  { id: "1h", label: "Hour", ms: HOUR_MS },
  { id: "24h", label: "24 hours", ms: DAY_MS },
  { id: "7d", label: "7 days", ms: 7 * DAY_MS },
  { id: "30d", label: "30 days", ms: 30 * DAY_MS },
  { id: "all", label: "All time", ms: undefined },
];

/** A bar is as wide as the first of these that fits. */
const STEPS_MS = [
  ...[1, 2, 5, 15, 30].map((count) => count * MINUTE_MS),
  ...[1, 3, 6, 12].map((count) => count * HOUR_MS),
  ...[1, 2, 7, 14, 28].map((count) => count * DAY_MS),
];

export interface Period {
  /** Of one of `PERIODS`. Absent for a range between two fixed times. */
  id?: string;
  range: { since?: number; until?: number };
  /** What keeps it in a link. */
  query: Query;
}

export function periodOf({ period, since, until }: Query, usual: string): Period {
  const range = { since: Date.parse(since ?? ""), until: Date.parse(until ?? "") };
  if (range.since < range.until) return { range, query: { since, until } };
  const { id = usual, ms } = PERIODS.find((it) => it.id === period) ?? PERIODS.find((it) => it.id === usual) ?? {};
  // A whole minute, so that the period does not change with every drawing.
  const now = Math.floor(Date.now() / MINUTE_MS) * MINUTE_MS;
  return { id, range: { since: ms && now - ms }, query: { period: id } };
}

export interface Bar {
  since: number;
  until: number;
  label: string;
  title: string;
}

/** Bars that cover the range exactly. Those within it begin on the local clock's round times. */
export function barsOf({ range }: Period, span: { first: number; last: number }): Bar[] {
  const since = range.since ?? span.first;
  const end = range.until ?? Math.max(Date.now(), span.last) + 1;
  const step =
    STEPS_MS.find((ms) => (end - since) / ms <= MOST_BARS) ?? Math.ceil((end - since) / MOST_BARS / DAY_MS) * DAY_MS;
  const first = new Date(since);
  // Counted on the wall clock, so that a change to summer time moves no bar off its hour or day.
  const edgeAt = (count: number): number =>
    new Date(first.getFullYear(), first.getMonth(), first.getDate(), 0, (count * step) / MINUTE_MS).getTime();
  const bars: Bar[] = [];
  for (let [count, from] = [1, since]; from < end; count += 1) {
    const until = Math.min(edgeAt(count), range.until ?? Number.POSITIVE_INFINITY);
    if (until <= from) continue;
    const label = step >= DAY_MS ? day(from) : end - since > 2 * DAY_MS ? moment(from) : minute(from);
    bars.push({
      since: from,
      until,
      label,
      title: `${moment(from)} to ${step < DAY_MS ? minute(until) : moment(until)}`,
    });
    from = until;
  }
  return bars;
}
