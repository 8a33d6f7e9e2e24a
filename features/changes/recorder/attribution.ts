// Which calls may have made a change. Where several may have, all are named.
import type { WriteScope } from "../../../daemon/prepare/write-scope.ts";
import { CHANGES } from "../limits.ts";
import { lagOf } from "./files.ts";
import type { Move } from "./head.ts";
import type { Difference } from "./snapshot.ts";

/** A call that is at work in one repository, or was since the last look there. */
export interface Call {
  sequence: number;
  session: string;
  scope: WriteScope;
  /** Those of `scope.paths` that are in this repository, as git spells them. */
  paths: Set<string>;
  /** It may write other files too. */
  runsPrograms: boolean;
  from: number;
  until?: number;
  /** It may have stopped working long ago. */
  isUnsure: boolean;
  /** Something has changed since it began that is not its own last change. */
  isDisturbed?: boolean;
}

/** What the same calls may have done. */
export interface Group {
  calls: Call[];
  differences: Difference[];
  commits: Move[];
}

function callsBehind({ path, time }: Partial<Difference>, calls: Call[]): Call[] {
  const isNamed = (call: Call): boolean => path !== undefined && call.paths.has(path);
  const able = calls.filter((call) => call.runsPrograms || isNamed(call));
  // A time in the future is from another machine's clock.
  if (time === undefined || time > Date.now() + CHANGES.clockLagMs) return able;
  // An edit that has ended has written its files, whatever their times say.
  const begun = able.filter(
    (call) => time >= call.from - lagOf(time) || (!call.runsPrograms && call.until !== undefined),
  );
  // One that had ended by then may have made an earlier change to the same file.
  const wasAtWork = (call: Call): boolean => isNamed(call) || time <= (call.until ?? time) + CHANGES.clockLagMs;
  return begun.some(wasAtWork) ? begun : [];
}

/** What no call did comes first, since it is mostly what was there before they began. */
export function groupByCalls(
  differences: Difference[],
  commits: { moves: Move[]; time: number },
  calls: Call[],
): Group[] {
  const groups = new Map<string, Group>();
  function groupOf(behind: Call[]): Group {
    const key = behind.map(({ sequence }) => sequence).join();
    const group = groups.get(key) ?? { calls: behind, differences: [], commits: [] };
    groups.set(key, group);
    return group;
  }
  for (const difference of differences) groupOf(callsBehind(difference, calls)).differences.push(difference);
  if (commits.moves.length > 0) groupOf(callsBehind({ time: commits.time }, calls)).commits = commits.moves;
  const last = ({ calls }: Group): number => calls.at(-1)?.sequence ?? 0;
  return [...groups.values()].sort((one, other) => last(one) - last(other));
}
