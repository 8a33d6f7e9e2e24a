import { resolvePath } from "../../daemon/policy/places.ts";
import type { FileChange } from "../../receipt/types.ts";
import type { Database } from "../../store/database.ts";
import type { Filter } from "../../store/views/filter.ts";
import { changesFoundBy, editsReportedBy, findingsAt } from "../../store/views/work.ts";
import { type Change, netChanges, STATUS_OF_EFFECT } from "../sessions/index.ts";

export interface ChangedFile {
  /** A whole path. `null` stands for all whose details were erased or sealed. */
  path: string | null;
  status?: FileChange["status"];
  changes: number;
  /** The receipt of the latest change: a look, or a call whose tool reported it. */
  last_sequence: number;
}

/**
 * What the filter's calls come to, file by file, as a session's story counts: a file that is as it was is left out.
 * For that, the first and the last change of each file are enough. Most changed first.
 */
export async function filesChangedBy(database: Database, filter: Filter): Promise<ChangedFile[]> {
  const [found, reported] = await Promise.all([changesFoundBy(database, filter), editsReportedBy(database, filter)]);
  const looks = await findingsAt(
    database,
    found.flatMap(({ first, last, renames }) => [first, last, ...renames]),
  );
  const steps = [...looks].flatMap(([sequence, { root, changes }]) =>
    changes.map(
      ({ path, from, ...change }): Change => ({
        ...change,
        path: `${root}/${path}`,
        from: from && `${root}/${from}`,
        calls: [sequence],
      }),
    ),
  );
  const totals = new Map(found.map(({ path, count, last }) => [path, { changes: count, last_sequence: last }]));
  const add = (path: string | null, count: number, last: number): void => {
    const { changes = 0, last_sequence: known = 0 } = totals.get(path) ?? {};
    totals.set(path, { changes: changes + count, last_sequence: Math.max(known, last) });
  };

  const roots = [...new Set([...looks.values()].map(({ root }) => `${root}/`))];
  for (const { cwd, actions, wereWatched, count, first, last } of reported) {
    if (actions.length === 0) add(null, count, last);
    for (const action of actions) {
      if (action.kind !== "write" || !action.path) continue;
      const path = cwd === undefined || action.path.startsWith("~") ? action.path : resolvePath(cwd, action.path);
      // No look saw it, so git ignores the file, or the edit left it as it was.
      if (wereWatched && roots.some((root) => path.startsWith(root))) continue;
      add(path, count, last);
      for (const call of new Set([first, last]))
        steps.push({ path, status: STATUS_OF_EFFECT[action.effect], calls: [call] });
    }
  }

  const net = netChanges(steps.sort((one, other) => (one.calls[0] ?? 0) - (other.calls[0] ?? 0)));
  const files = [...net, { path: null, status: undefined }].flatMap(({ path, status }) => {
    const total = totals.get(path);
    return total ? [{ path, status, ...total }] : [];
  });
  return files.sort((one, other) => other.changes - one.changes);
}
