// What was changed: as the recorder found it or, where it did not look, as the editing tools reported it.
import { actionsOf } from "../../hosts/recorded.ts";
import type { Entry, FileChange } from "../../receipt/types.ts";
import type { Call } from "../../store/views/fold.ts";
import type { Look } from "./looks.ts";

export interface Change extends FileChange {
  /** The first sequence of each call that may have made it. None: no call did. */
  calls: number[];
  /** Absent for a change that was only reported. */
  repository?: string;
  /** An editing tool said so, and no look has seen it. Its path is relative to the session's folder, if it is in there. */
  reported?: true;
}

export const STATUS_OF_EFFECT = { create: "added", replace: "modified", edit: "modified", delete: "deleted" } as const;

export function changesFound({ found, calls }: Look): Change[] {
  return found?.changes.map((change) => ({ ...change, calls, repository: found.root })) ?? [];
}

function absolute(path: string, cwd = ""): string {
  const names: string[] = [];
  for (const name of (/^[/~]/.test(path) || !cwd ? path : `${cwd}/${path}`).split("/"))
    if (name === ".." && names.length > 1) names.pop();
    else if (name !== ".") names.push(name);
  return names.join("/");
}

/** `entries` are the call's. `watched` are the repositories in which the recorder has seen all that it did. */
export function changesReported(call: Call, entries: Entry[], watched: string[], folder = ""): Change[] {
  if (call.status !== "success") return [];
  // Only a call's ending knows whether its file was new.
  const actions = entries.map(actionsOf).findLast(({ length }) => length > 0) ?? [];
  return actions.flatMap((action): Change[] => {
    if (action.kind !== "write" || !action.path) return [];
    const path = absolute(action.path, call.cwd);
    if (watched.some((root) => path.startsWith(`${root}/`))) return [];
    const shown = folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;
    return [{ path: shown, status: STATUS_OF_EFFECT[action.effect], calls: [call.sequence], reported: true }];
  });
}

/** All that has happened at one path. */
interface History {
  first: Change;
  last: Change;
  calls: Set<number>;
  isRestored: boolean;
  /** That of the path where the file that is here now was at first. */
  origin?: History;
}

function netOf({ first, last, calls, isRestored }: History): Change | undefined {
  const [wasThere, isThere, { before }] = [first.status !== "added", last.status !== "deleted", first];
  const isAsBefore = before?.id !== undefined && before.id === last.after?.id && before.mode === last.after.mode;
  if (isAsBefore || (!wasThere && !isThere)) return undefined;
  const status = !wasThere ? "added" : !isThere ? "deleted" : "modified";
  return { ...last, status, before, restored: isRestored || undefined, calls: [...calls] };
}

/** What changes in a row come to, file by file. Those of calls and those of no call are kept apart. */
export function netChanges(changes: Change[]): Change[] {
  const histories = new Map<string, History>();
  function note(change: Change): History {
    const key = JSON.stringify([change.repository, change.calls.length > 0, change.path]);
    const history = histories.get(key) ?? { first: change, last: change, calls: new Set(), isRestored: true };
    histories.set(
      key,
      Object.assign(history, { last: change, isRestored: history.isRestored && change.restored === true }),
    );
    for (const call of change.calls) history.calls.add(call);
    return history;
  }
  for (const { from, ...change } of changes) {
    const source =
      from === undefined ? undefined : note({ ...change, path: from, status: "deleted", after: undefined });
    const history = note(source ? { ...change, status: "added", before: undefined } : change);
    if (source || change.status === "added") history.origin = source && (source.origin ?? source);
  }

  const net = new Map([...histories.values()].map((history) => [history, netOf(history)]));
  for (const [history, change] of net) {
    const gone = history.origin && net.get(history.origin);
    if (!history.origin || change?.status !== "added" || gone?.status !== "deleted") continue;
    net.set(history.origin, undefined);
    const calls = [...new Set([...gone.calls, ...change.calls])];
    net.set(history, { ...change, status: "renamed", from: gone.path, before: gone.before, calls });
  }
  const found = [...net.values()].filter((change) => change !== undefined);
  return found.sort((one, other) => (one.path < other.path ? -1 : Number(one.path > other.path)));
}
