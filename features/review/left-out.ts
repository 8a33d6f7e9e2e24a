// Dropping a file from a commit leaves the others exactly as recorded. So a rewritten commit has to be whole too.
import { grouped } from "../../common/grouped.ts";
import type { SessionLook } from "../../store/queries/review.ts";
import type { Account } from "./accountant.ts";
import type { CommitRange } from "./range.ts";
import { isByCall, keyOf, type Steps } from "./steps.ts";
import type { Version } from "./version.ts";

/** The looks that led up to commits which calls made, and which the range has in another form. */
export interface Rewrite {
  looks: SessionLook[];
  /** The first of the range's commits that stands for them. */
  commit: Account["commit"];
}

const hasCommit = (look: SessionLook): boolean => isByCall(look) && look.commits !== undefined;

/** `accounts` are those of the commits that no call made. */
export function rewritesIn(accounts: Account[], looks: SessionLook[], { commits }: CommitRange): Rewrite[] {
  const inRange = new Set(commits.map(({ sha }) => sha));
  const uses = new Map(accounts.flatMap(({ steps, commit }) => steps.map(({ look }) => [look, commit] as const)));
  const bySession = grouped(looks, ({ session }) => session);

  return [...bySession.values()].flatMap((all) => {
    const roots = new Set(all.filter((look) => uses.has(look)).map(({ found }) => found?.root));
    const own = all.filter(({ found }) => !found || roots.has(found.root));
    const [first, last] = [own.findIndex((look) => uses.has(look)), own.findLastIndex((look) => uses.has(look))];
    const gone = [...own.entries()]
      .filter(
        ([at, look]) => at >= first && hasCommit(look) && !look.found?.commits.every(({ sha }) => inRange.has(sha)),
      )
      .map(([at]) => at);
    const [end, commit] = [gone.find((at) => at >= last) ?? gone.at(-1), own[first] && uses.get(own[first])];
    if (end === undefined || !commit) return [];
    return [{ looks: own.slice(own.slice(0, first).findLastIndex(hasCommit) + 1, end + 1), commit }];
  });
}

/** The files that calls had changed by the time of such a commit, and whose change the range does not have. */
export function leftOutOf(
  { looks, commit }: Rewrite,
  steps: Steps,
  accounts: Account[],
  lastVersionOf: (path: string) => Version,
): Account[] {
  const [used, changed] = [new Set(accounts.flatMap((one) => one.steps)), new Set(accounts.map(({ path }) => path))];
  const byPath = grouped(looks.flatMap(steps.inLook), ({ to }) => to.path);

  return [...byPath].flatMap(([path, all]): Account[] => {
    const [start, end] = [all[0]?.from, all.at(-1)?.to];
    const written = all.findLast(({ by, to }) => by === "call" && to.version === end?.version);
    if (!start || !end || !written || used.has(written) || lastVersionOf(path) === end.version) return [];
    const wasUndone = !changed.has(path) && keyOf(start) === keyOf(end);
    const goesOn = steps.trace((state) => keyOf(state) === keyOf(end), { path, version: lastVersionOf(path) });
    if (wasUndone || goesOn.some(({ look }) => look.sequence > written.look.sequence)) return [];
    return [{ path, commit, steps: [written], problem: "left-out" }];
  });
}
