import { find, needsText, type Search } from "../features/search/index.ts";
import { type CommitMade, commitsMadeBy, type TitledSession, titledSessions } from "../features/work/index.ts";
import { callsAt, type Place, placeOf, wordsOf } from "../store/views/calls.ts";
import { count } from "../store/views/figures.ts";
import type { Filter } from "../store/views/filter.ts";
import { countSessions, latestSessions } from "../store/views/session-list.ts";
import { type CallRow, rowOf } from "./call-row.ts";
import { DASHBOARD_LIMITS } from "./limits.ts";
import type { Context } from "./source.ts";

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
    const words = await wordsOf(database, calls);
    return {
      calls: calls.map((call) => rowOf(call, words.get(call.sequence))),
      older: last && found.length > limit ? placeOf(last) : undefined,
    };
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
): Promise<{ sessions: TitledSession[]; total: number }> {
  return source.read(async (database) => ({
    sessions: await titledSessions(database, await latestSessions(database, filter, limit, skip)),
    total: await countSessions(database, filter),
  }));
}

/** Of the latest page of sessions, so that the overview does not wait for all that were ever made. */
export function latestCommits({ source }: Context, filter: Filter): Promise<CommitMade[]> {
  return source.read(async (database) => {
    const session = await latestSessions(database, filter, DASHBOARD_LIMITS.sessions);
    return (await commitsMadeBy(database, { ...filter, session }, DASHBOARD_LIMITS.latestSessions)).latest;
  });
}
