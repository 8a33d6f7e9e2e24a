import type { Database } from "../../store/database.ts";
import { callsAt } from "../../store/views/calls.ts";
import type { Filter } from "../../store/views/filter.ts";
import { type CommitFound, commandsSinceFailure, commitsFoundBy, hiddenCommitsBy } from "../../store/views/work.ts";
import { type Check, checkOf, failureBefore } from "../sessions/index.ts";

export interface CommitMade extends Omit<CommitFound, "time"> {
  time: string;
  /** A check that had failed, with no check of its kind passing before this commit. */
  after_failed_check?: Pick<Check, "call" | "command">;
}

export interface Commits {
  total: number;
  /** How many of them can't be listed, since their details are erased, sealed or left out. */
  hidden: number;
  /** Newest first. */
  latest: CommitMade[];
}

/** Each commit that is listed takes a reading of its session's commands, so `limit` bounds the work. */
export async function commitsMadeBy(database: Database, filter: Filter, limit: number): Promise<Commits> {
  const found = await commitsFoundBy(database, filter, limit);
  const checks = new Map<string, Check[]>();
  const latest: CommitMade[] = [];
  for (const { total: _total, time, ...commit } of found) {
    // A session's newest commit comes first, so these checks reach far enough for its others.
    if (!checks.has(commit.session)) {
      const calls = await callsAt(database, await commandsSinceFailure(database, commit.session, commit.sequence));
      checks.set(
        commit.session,
        calls.flatMap((call) => checkOf(call) ?? []),
      );
    }
    const failed = failureBefore([commit.call], checks.get(commit.session) ?? []);
    const check = failed && { call: failed.call, command: failed.command };
    latest.push({ ...commit, time: new Date(time).toISOString(), after_failed_check: check });
  }
  const hidden = await hiddenCommitsBy(database, filter);
  return { total: (found[0]?.total ?? 0) + hidden, hidden, latest };
}
