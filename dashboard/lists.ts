import { find, needsText, type Search } from "../features/search/index.ts";
import { callsAt, newestOf, type Place, placeOf } from "../store/views/calls.ts";
import { count } from "../store/views/figures.ts";
import type { Filter } from "../store/views/filter.ts";
import { countSessions, latestSessions, type SessionSummary, summariesOf } from "../store/views/session-list.ts";
import { type CallRow, rowOf } from "./call-row.ts";
import { DASHBOARD_LIMITS } from "./limits.ts";
import { type Context, HttpError } from "./source.ts";

/** `older` is the `below` of the next page, if there is one. */
export function findCalls(
  { source, signal }: Context,
  search: Search,
  below?: Place,
): Promise<{ calls: CallRow[]; older?: Place }> {
  const limit = DASHBOARD_LIMITS.searchCalls;
  return source.read(async (database) => {
    const found = await find(database, search, { limit: limit + 1, below, signal });
    const calls = await callsAt(database, found.slice(0, limit));
    const last = calls.at(-1);
    return { calls: calls.map(rowOf), older: last && found.length > limit ? placeOf(last) : undefined };
  });
}

/** `isMore`: there are more than `total`. */
export function countCalls({ source, signal }: Context, search: Search): Promise<{ total: number; isMore?: boolean }> {
  const most = DASHBOARD_LIMITS.countedMatches;
  return source.read(async (database) => {
    if (!needsText(search)) return { total: await count(database, search) };
    const { length } = await find(database, search, { limit: most + 1, signal });
    return { total: Math.min(length, most), isMore: length > most };
  });
}

export function listSessions(
  { source }: Context,
  filter: Filter,
  limit: number,
  skip: number,
): Promise<{ sessions: SessionSummary[]; total: number }> {
  return source.read(async (database) => ({
    sessions: await summariesOf(database, await latestSessions(database, filter, limit, skip)),
    total: await countSessions(database, filter),
  }));
}

export interface Timeline {
  summary: SessionSummary;
  /** Oldest first. */
  calls: CallRow[];
  hasEarlier: boolean;
  hasLater: boolean;
}

/** The calls that begin just after `after`, or else just before `before`, or else the latest. */
export function timelineOf(
  { source }: Context,
  { session, after, before }: { session: string; after?: number; before?: number },
): Promise<Timeline> {
  const limit = DASHBOARD_LIMITS.timelineCalls;
  return source.read(async (database) => {
    const [summary] = await summariesOf(database, [session]);
    if (!summary) throw new HttpError(404, "There is no such session.");
    const all = (await newestOf(database, { session })).reverse();
    const end = before === undefined ? all.length : all.indexOf(before);
    const start = after === undefined ? Math.max(end - limit, 0) : all.indexOf(after) + 1;
    const shown = all.slice(start, after === undefined ? end : start + limit);
    const calls = (await callsAt(database, shown)).map(rowOf);
    return { summary, calls, hasEarlier: start > 0, hasLater: start + shown.length < all.length };
  });
}
