import { callsAt, callsOf } from "../store/views/calls.ts";
import type { Scope } from "../store/views/scope.ts";
import { type Search, search } from "../store/views/search.ts";
import { latestSessions, type SessionSummary, summariesOf } from "../store/views/session-list.ts";
import { type CallRow, rowOf } from "./call-row.ts";
import { DASHBOARD_LIMITS } from "./limits.ts";
import { type Context, HttpError, reading } from "./reading.ts";

/** `older` is the `before` of the next page, if there is one. */
export function findCalls({ paths, signal }: Context, wanted: Search): Promise<{ calls: CallRow[]; older?: number }> {
  const limit = DASHBOARD_LIMITS.searchCalls;
  return reading(paths, async (database) => {
    const found = await reading(paths, (second) => search([database, second], wanted, limit + 1, signal));
    const calls = await callsAt(database, found.slice(0, limit));
    return { calls: calls.map(rowOf), older: found.length > limit ? found[limit - 1] : undefined };
  });
}

export function listSessions(
  { paths }: Context,
  scope: Scope,
  limit: number,
  skip: number,
): Promise<{ sessions: SessionSummary[]; hasMore: boolean }> {
  return reading(paths, async (database) => {
    const ids = await latestSessions(database, scope, limit + 1, skip);
    return { sessions: await summariesOf(database, ids.slice(0, limit)), hasMore: ids.length > limit };
  });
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
  { paths }: Context,
  { session, after, before }: { session: string; after?: number; before?: number },
): Promise<Timeline> {
  const limit = DASHBOARD_LIMITS.timelineCalls;
  return reading(paths, async (database) => {
    const [summary] = await summariesOf(database, [session]);
    if (!summary) throw new HttpError(404, "There is no such session.");
    const isForward = after !== undefined;
    const calls: CallRow[] = [];
    const order = isForward ? "oldest-first" : "newest-first";
    for await (const page of callsOf(database, { session, after, before }, order, limit + 1)) {
      if (calls.push(...page.filter((call) => call.sequence > (after ?? 0)).map(rowOf)) > limit) break;
    }
    const hasMore = calls.splice(limit).length > 0;
    return isForward
      ? { summary, calls, hasEarlier: after > 0, hasLater: hasMore }
      : { summary, calls: calls.reverse(), hasEarlier: hasMore, hasLater: before !== undefined };
  });
}
