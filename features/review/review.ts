// What a file of evidence says about a range of commits.

import { grouped } from "../../common/grouped.ts";
import type { Database } from "../../store/database.ts";
import { hiddenLooks } from "../../store/queries/review.ts";
import { type Egress, egressOf, type Gaps, gapsOf, type Warning, warningsOf } from "../../store/views/findings.ts";
import type { Account, Problem } from "./accountant.ts";
import { checksOn, type TreeChecks } from "./checks.ts";
import type { Clone } from "./clone.ts";
import { looksFor, matchRange } from "./match.ts";
import type { CommitRange } from "./range.ts";

export interface ReviewedFile {
  path: string;
  recorded: boolean;
  /** Some of its changes were recorded on an earlier version of it. */
  rebased?: true;
  /** Why it is not as recorded, and the first commit in which that is so. */
  problem?: Problem;
  commit?: string;
  /** The first sequence of each call that may have changed it. */
  calls: number[];
}

export interface ReviewedCommit {
  sha: string;
  subject: string;
  /** Those that may have made this very commit. None: a person made it, or it was rewritten. */
  calls: number[];
}

export interface Review {
  commits: ReviewedCommit[];
  files: ReviewedFile[];
  /** Of the last commit, with the checks that ran on it. */
  tree: string;
  check: TreeChecks["result"];
  checks: TreeChecks["checks"];
  sessions: string[];
  /** How many looks of the whole file have details that are erased, sealed or left out. */
  hidden: number;
  /** Those of them that may hide what was left out of a rewritten commit. */
  blind_spots: number[];
  /** Of the sessions. Of all that a job did, where the file is a job's. */
  egress: Egress;
  warnings: Warning[];
  gaps: Gaps;
}

/** Those that are not as recorded come first. */
function filesOf(accounts: Account[]): ReviewedFile[] {
  const files = [...grouped(accounts, ({ path }) => path)].map(([path, own]): ReviewedFile => {
    const failed = own.find(({ problem }) => problem);
    const calls = new Set(own.flatMap(({ steps }) => steps.flatMap(({ look }) => look.calls)));
    return {
      path,
      recorded: !failed,
      rebased: own.some(({ isRebased }) => isRebased) || undefined,
      problem: failed?.problem,
      commit: failed?.commit.sha,
      calls: [...calls].sort((one, other) => one - other),
    };
  });
  return files.sort((one, other) => Number(one.recorded) - Number(other.recorded) || (one.path < other.path ? -1 : 1));
}

/** `database` holds evidence that has been verified. */
export async function reviewRange(
  database: Database,
  clone: Clone,
  range: CommitRange,
  isJob: boolean,
): Promise<Review> {
  const looks = await looksFor(database, range);
  const { accounts, makers, sessions, blindSpots } = await matchRange(clone, range, looks);
  const hidden = await hiddenLooks(database);
  // A session all of whose details are gone may be one that ran a check on this tree.
  const all = [...looks.filter(({ found }) => found), ...hidden].sort((one, other) => one.sequence - other.sequence);
  const { result, checks } = await checksOn(database, range.last.tree, all);
  const filter = isJob ? {} : { session: sessions };
  return {
    commits: range.commits.map(({ sha, subject }) => ({ sha, subject, calls: makers.get(sha)?.calls ?? [] })),
    files: filesOf(accounts),
    tree: range.last.tree,
    check: result,
    checks,
    sessions,
    hidden: hidden.length,
    blind_spots: blindSpots,
    egress: await egressOf(database, filter),
    warnings: await warningsOf(database, filter),
    gaps: await gapsOf(database, filter),
  };
}
