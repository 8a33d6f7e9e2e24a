// Which recorded changes, commits and checks are behind a range of commits.
import type { Database } from "../../store/database.ts";
import { looksConcerning, type SessionLook } from "../../store/queries/review.ts";
import { type Account, Accountant } from "./accountant.ts";
import type { Clone } from "./clone.ts";
import { leftOutOf, rewritesIn } from "./left-out.ts";
import { Merger } from "./merger.ts";
import { type CommitRange, versionsIn } from "./range.ts";
import { isByCall, Steps } from "./steps.ts";

export interface Match {
  accounts: Account[];
  /** By sha, the look that saw a call make the commit. */
  makers: Map<string, SessionLook>;
  /** In the order of their first looks. */
  sessions: string[];
  /** The looks that may hide what was left out of a rewritten commit. */
  blindSpots: number[];
}

export function looksFor(database: Database, { commits, last }: CommitRange): Promise<SessionLook[]> {
  const paths = new Set(commits.flatMap(({ differences }) => differences.map(({ path }) => path)));
  return looksConcerning(database, { paths: [...paths], commits: commits.map(({ sha }) => sha), tree: last.tree });
}

export async function matchRange(clone: Clone, range: CommitRange, looks: SessionLook[]): Promise<Match> {
  const inRange = new Set(range.commits.map(({ sha }) => sha));
  const made = looks
    .filter(isByCall)
    .flatMap((look) => look.found?.commits.map(({ sha }) => [sha, look] as const) ?? []);
  const makers = new Map(made.filter(([sha]) => inRange.has(sha)));
  const steps = new Steps(looks);
  const accountant = new Accountant(steps, new Merger(clone), range.commits);
  for (const commit of range.commits) await accountant.add(commit, makers.has(commit.sha));

  const proved = accountant.accounts.filter(({ problem }) => !problem);
  const ofOthers = proved.filter(({ commit }) => !makers.has(commit.sha));
  const rewrites = rewritesIn(ofOthers, looks, range);
  const lastVersionOf = rewrites.length > 0 ? await versionsIn(clone, range.last.sha) : undefined;
  const leftOut = lastVersionOf ? rewrites.flatMap((one) => leftOutOf(one, steps, proved, lastVersionOf)) : [];
  const accounts = [...accountant.accounts, ...leftOut];

  const behind = new Set([...makers.values(), ...accounts.flatMap((one) => one.steps.map(({ look }) => look))]);
  const sessions = looks.filter((look) => behind.has(look) || look.found?.checked === range.last.tree);
  const hidden = rewrites
    .flatMap((one) => one.looks)
    .filter(({ found, files, commits }) => !found && (files ?? commits));
  return {
    accounts,
    makers,
    sessions: [...new Set(sessions.map(({ session }) => session))],
    blindSpots: hidden.map(({ sequence }) => sequence),
  };
}
