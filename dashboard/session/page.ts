// One page of a session, turn by turn. No I/O, so that the manual's verifier makes the same from a file.
import { lookIn } from "../../features/sessions/looks.ts";
import { type Change, type Contents, type Turn, tellSession } from "../../features/sessions/story.ts";
import type { ChangedFile, CommitMade, TitledSession } from "../../features/work/index.ts";
import type { PlacedEntry } from "../../hosts/recorded.ts";
import { sequenceOf } from "../../receipt/types.ts";
import { fold } from "../../store/views/fold.ts";
import { type CallRow, rowOf } from "../call-row.ts";
import { DASHBOARD_LIMITS } from "../limits.ts";
import { Diffs, type FileDiff } from "./diffs.ts";

export interface TurnView extends Omit<Turn, "calls" | "changes" | "gaps" | "recovered"> {
  /** From 1. 0 for what came before the first prompt. */
  number: number;
  /** Its calls and gaps, in the order in which they began. */
  rows: CallRow[];
  changes: (Change & { diffs: FileDiff[] })[];
}

/** Of the whole session, on each of its pages. */
export interface SessionFacts {
  summary: TitledSession;
  files: ChangedFile[];
  commits: Pick<CommitMade, "sha" | "subject" | "sequence">[];
  /** How many more commits there are, whose details are not here. */
  hiddenCommits: number;
  /** The sequences of its prompts, in the order of time. */
  prompts: number[];
}

export interface Paging {
  /** From 1. */
  page: number;
  pages: number;
}

export interface SessionPage extends Omit<SessionFacts, "prompts">, Paging {
  /** Of the first repository that was looked at. */
  root?: string;
  branch?: string;
  turns: TurnView[];
  /** The calls that the receipt which was asked for is about, or else its turn. */
  marked: number[];
}

export interface PageWanted {
  page?: number;
  /** A receipt to mark. Without `page`, its page is shown. */
  at?: number;
}

/** What a receipt stands for in a story: its call, the calls that a look names, or itself. */
export function subjectsOf({ receipt, call }: PlacedEntry): number[] {
  const { workspace, missed } = receipt.issuer.runtime;
  const named = missed
    ? []
    : [...(workspace?.calls ?? []), ...(workspace?.check === undefined ? [] : [workspace.check])];
  return [...named, call ?? sequenceOf(receipt)];
}

/** `all` are the first receipts of a session's calls and events, oldest first. */
export function pageAmong(all: number[], wanted: number | undefined, subjects: number[]): Paging & { shown: number[] } {
  const size = DASHBOARD_LIMITS.sessionPageRows;
  const pages = Math.max(Math.ceil(all.length / size), 1);
  const place = subjects.map((sequence) => all.indexOf(sequence)).find((at) => at >= 0) ?? 0;
  const page = Math.min(Math.max(wanted ?? Math.floor(place / size) + 1, 1), pages);
  return { page, pages, shown: all.slice((page - 1) * size, page * size) };
}

export interface PageSource extends SessionFacts, Paging {
  /** The receipts of the page's calls and events, and the prompts of their turns, in the order of the chain. */
  entries: PlacedEntry[];
  contents: Contents;
  /** By gap, the call that has made up for it. */
  recoveries: ReadonlyMap<number, number>;
  /** By commit, the failed check before it, which may be on an earlier page. */
  failedChecks: ReadonlyMap<string, number | undefined>;
  at?: PlacedEntry;
}

export function sessionPageOf(source: PageSource): SessionPage {
  const { entries, contents, recoveries, failedChecks, prompts, at, ...facts } = source;
  const [story, diffs] = [tellSession(entries, contents), new Diffs(contents)];
  const turns = story.turns.map(
    ({ calls, changes, commits, gaps: _gaps, recovered: _recovered, ...turn }): TurnView => {
      const own = entries.filter((entry) => (entry.turn ?? null) === turn.sequence);
      const gaps = own.filter(({ receipt }) => receipt.issuer.runtime.missed).map((entry) => fold(entry));
      const rows = [...gaps.map((gap) => ({ ...gap, recovered_by: recoveries.get(gap.sequence) })), ...calls];
      const keyOf = (root: string | undefined, path: string, makers: number[]): string =>
        `${makers.length > 0} ${root}/${path}`;
      const byFile = new Map<string, FileDiff[]>();
      for (const look of own.flatMap((entry) => lookIn(entry) ?? [])) {
        for (const [{ path, from = path }, diff] of diffs.of(look)) {
          const earlier = byFile.get(keyOf(look.found?.root, from, look.calls)) ?? [];
          byFile.set(keyOf(look.found?.root, path, look.calls), [...earlier, diff]);
        }
      }
      return {
        ...turn,
        number: prompts.indexOf(turn.sequence ?? 0) + 1,
        rows: rows.sort((one, other) => Date.parse(one.time) - Date.parse(other.time)).map((call) => rowOf(call)),
        changes: changes.map((change) => ({
          ...change,
          diffs: byFile.get(keyOf(change.repository, change.path, change.calls)) ?? [],
        })),
        commits: commits.map((commit) => ({
          ...commit,
          after_failed_check: failedChecks.get(commit.sha) ?? commit.after_failed_check,
        })),
      };
    },
  );
  const { root, branch } = story.repositories[0] ?? {};
  const shown = new Set(turns.flatMap(({ rows }) => rows.map((row) => row.sequence)));
  const calls = at ? subjectsOf(at).filter((sequence) => shown.has(sequence)) : [];
  const isElsewhere =
    at !== undefined && !entries.some(({ receipt }) => sequenceOf(receipt) === sequenceOf(at.receipt));
  const marked = calls.length > 0 || isElsewhere || at?.turn === undefined ? calls : [at.turn];
  return { ...facts, root, branch, turns, marked };
}
