// Whether recorded calls account for what each commit changes.
import { grouped } from "../../common/grouped.ts";
import type { Merger } from "./merger.ts";
import type { Difference, RangeCommit } from "./range.ts";
import { type FileState, keyOf, type Step, type Steps } from "./steps.ts";
import { ABSENT, isPlainFile, type Version } from "./version.ts";

export type Problem =
  "no-record" | "changed-after" | "changed-before" | "no-call" | "brought-by-git" | "merged-by-hand" | "left-out";

/** Of one file in one commit. */
export interface Account {
  path: string;
  commit: RangeCommit;
  /** The steps that prove it or, with a problem, the calls' steps that come closest. */
  steps: Step[];
  /** The steps were made on another version of the file, and git's merge of them gives this one. */
  isRebased?: boolean;
  problem?: Problem;
}

type Proof = Pick<Account, "steps" | "isRebased">;

/** Give it each commit after its parents. */
export class Accountant {
  readonly accounts: Account[] = [];
  readonly #steps: Steps;
  readonly #merger: Merger;
  readonly #differences: Map<string, Difference[]>;
  /** By path, what calls began to change it from, in the order in which those are tried as its base before a rebase. */
  readonly #starts = new Map<string, FileState[]>();
  /** What files were before the commits so far. */
  readonly #earlier = new Set<string>();
  /** Versions that a call committed and changed again before the recorder looked, with the last version that it saw. */
  readonly #unseen = new Map<string, { origin: Version; accounts: Account[] }>();

  /** For a rebased version, the one that the calls wrote. Their next change was most likely made on that. */
  readonly #beforeRebase = new Map<string, Version>();

  constructor(steps: Steps, merger: Merger, commits: RangeCommit[]) {
    this.#differences = grouped(
      commits.flatMap(({ differences }) => differences),
      ({ path }) => path,
    );
    this.#steps = steps;
    this.#merger = merger;
  }

  /** `isOfCall`: a recorded call made this very commit. */
  async add(commit: RangeCommit, isOfCall: boolean): Promise<void> {
    const parents = new Map(commit.differences.map(({ path, parents }) => [path, parents]));
    const isStart = ({ path, version }: FileState): boolean => (parents.get(path) ?? [ABSENT]).includes(version);
    for (const difference of commit.differences) {
      if (commit.parents.length < 2) await this.#addChange(commit, difference, isStart, isOfCall);
      else if (!(await this.#isCleanMerge(difference))) {
        const steps = this.#resolutionOf(commit, difference);
        const problem = isOfCall && steps.length > 0 ? undefined : "merged-by-hand";
        this.accounts.push({ path: difference.path, commit, steps, problem });
      }
    }
  }

  /** The steps by which calls went on from what git's merge had left in the file: they edited it, or chose a side. */
  #resolutionOf(merge: RangeCommit, { path, after, parents }: Difference): Step[] {
    const merging = this.#steps
      .atPath(path)
      .filter(({ from, look }) => from.version === parents[0] && look.found?.head === merge.parents[0]);
    const left = new Set([...parents, ...merging.filter(({ by }) => by === "git").map(({ to }) => to.version)]);
    const isLeft = (state: FileState): boolean =>
      state.path === path && state.version !== after && left.has(state.version);
    const end = { path, version: after };
    const choices = parents.includes(after) ? this.#steps.endingIn(end) : [];
    return [...this.#steps.trace(isLeft, end), ...choices.filter(({ by, from }) => by === "git" && isLeft(from))];
  }

  async #addChange(
    commit: RangeCommit,
    { path, after, parents: [before = ABSENT] }: Difference,
    isStart: (state: FileState) => boolean,
    isOfCall: boolean,
  ): Promise<void> {
    const start = { path, version: before };
    const end = { path, version: after };
    const unseen = this.#unseen.get(keyOf(start));
    const origin = unseen?.origin ?? before;
    const isOrigin = (state: FileState): boolean => (state.path === path ? state.version === origin : isStart(state));
    const proof =
      proofBy(this.#steps.trace(isOrigin, end)) ??
      (isOfCall ? this.#proveRevert(start, end) : undefined) ??
      (await this.#proveRebase(origin, end));
    const account = { path, commit, ...(proof ?? this.#diagnose(start, end)) };
    this.accounts.push(account);
    this.#earlier.add(keyOf(start));
    if (proof) for (const earlier of unseen?.accounts ?? []) Object.assign(earlier, proof, { problem: undefined });
    else if (isOfCall && !this.#steps.knows(end))
      this.#unseen.set(keyOf(end), { origin, accounts: [...(unseen?.accounts ?? []), account] });
  }

  /** A call had git put back what the file was earlier in the range. */
  #proveRevert(start: FileState, end: FileState): Proof | undefined {
    if (!this.#earlier.has(keyOf(end))) return undefined;
    return proofBy(this.#steps.endingIn(end).filter(({ by, from }) => by === "git" && keyOf(from) === keyOf(start)));
  }

  /**
   * The version that the calls wrote is gone after a rebase. Taking the new base's changes out again gives it back, and
   * merging that once more shows that nothing else was lost or added on the way.
   */
  async #proveRebase(base: Version, { path, version }: FileState): Promise<Proof | undefined> {
    if (![base, version].every(isPlainFile)) return undefined;
    const starts = await this.#startsAt(path);
    const likely = this.#beforeRebase.get(keyOf({ path, version: base }));
    const isLikely = (start: FileState): boolean => start.version === likely;
    for (const start of new Set([...starts.filter(isLikely), ...starts])) {
      const [key, oldBase] = [keyOf(start), start.version];
      if (oldBase === base || !this.#merger.hasText(oldBase)) continue;
      const written = await this.#merger.merge(base, version, oldBase);
      const steps = written ? this.#steps.trace((state) => keyOf(state) === key, { path, version: written }) : [];
      if (!written || steps.length === 0 || (await this.#merger.merge(oldBase, written, base)) !== version) continue;
      this.#beforeRebase.set(keyOf({ path, version }), written);
      return { steps, isRebased: true };
    }
    return undefined;
  }

  /** The latest first, and before them those that no call wrote: a branch most likely began on such a one. */
  async #startsAt(path: string): Promise<FileState[]> {
    const known = this.#starts.get(path);
    if (known) return known;
    const all = this.#steps
      .atPath(path)
      .flatMap(({ by, from }) => (by === "call" && isPlainFile(from.version) ? [from] : []));
    const wasWritten = (start: FileState): number =>
      Number(this.#steps.endingIn(start).some(({ by }) => by === "call"));
    const starts = [...new Map(all.reverse().map((one) => [keyOf(one), one])).values()].sort(
      (one, other) => wasWritten(one) - wasWritten(other),
    );
    const committed = this.#differences.get(path)?.flatMap(({ after, parents }) => [after, ...parents]) ?? [];
    if (starts.length > 0) await this.#merger.read([...starts.map(({ version }) => version), ...committed]);
    this.#starts.set(path, starts);
    return starts;
  }

  async #isCleanMerge({ after, parents: [first = ABSENT, ...others], bases }: Difference): Promise<boolean> {
    for (const base of bases.length > 0 ? bases : [ABSENT]) {
      let merged: Version | undefined = first;
      for (const other of others) merged &&= await this.#merger.merge(base, merged, other);
      if (merged !== after) return false;
    }
    return true;
  }

  #diagnose(start: FileState, end: FileState): Pick<Account, "steps" | "problem"> {
    const ending = this.#steps.endingIn(end);
    const takenFrom = (state: FileState): Step[] =>
      this.#steps.atPath(state.path).filter(({ by, from }) => by === "call" && keyOf(from) === keyOf(state));
    const [written, begun] = [ending.filter(({ by }) => by === "call"), takenFrom(start)];
    const found = ending.length === 0 && end.version !== ABSENT ? takenFrom(end) : [];
    if (found.length > 0) return { steps: found, problem: "changed-before" };
    if (written.length > 0) return { steps: written, problem: "changed-before" };
    if (begun.length > 0) return { steps: begun, problem: "changed-after" };
    if (ending.length === 0) return { steps: [], problem: "no-record" };
    return { steps: ending, problem: ending.some(({ by }) => by === "git") ? "brought-by-git" : "no-call" };
  }
}

function proofBy(steps: Step[]): Proof | undefined {
  return steps.length > 0 ? { steps } : undefined;
}
