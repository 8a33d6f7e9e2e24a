// What one look comes to: a finding for each group of calls, with the tree that its changes led to.
import { LIMITS } from "../../../emitter-sdk/limits.ts";
import type { FileChange, FileVersion, WorkspaceDetails } from "../../../receipt/types.ts";
import type { Fingerprints } from "../fingerprints.ts";
import { CHANGES } from "../limits.ts";
import { linesOf } from "../line-diff.ts";
import type { Finding } from "../protocol.ts";
import type { Group } from "./attribution.ts";
import type { Edit } from "./edits.ts";
import { asText } from "./git.ts";
import type { Trees } from "./objects.ts";
import { patchOf } from "./patch.ts";
import type { Difference, Side, Snapshot } from "./snapshot.ts";
import { writtenLinesOf } from "./written-lines.ts";

export type Found = Omit<Finding, "sessions" | "time">;
export type State = Omit<WorkspaceDetails, "changes" | "commits">;

/** More than is kept, since the daemon has to redact before it cuts. */
const SENT_DIFF_LENGTH = LIMITS.keptContentLength * 1.25;

/** The tree of a snapshot, had `undone` not happened. An untracked file that was not read is left out. */
export function treeOf(
  trees: Trees,
  { head, dirty }: Snapshot,
  undone: Difference[] = [],
): Promise<string | undefined> {
  const versions = new Map<string, FileVersion | undefined>([...dirty].map(([path, { now }]) => [path, now]));
  for (const { path, before } of undone) versions.set(path, before);
  const files: [string, Required<FileVersion> | undefined][] = [];
  for (const [path, version] of versions) {
    if (version && version.id === undefined && dirty.get(path)?.inHead) return Promise.resolve(undefined);
    files.push([path, version?.id === undefined ? undefined : { mode: version.mode, id: version.id }]);
  }
  return trees.idOf(head.commit, files);
}

function changeOf({ path, from, before, after, restored, noDiff }: Edit): FileChange {
  const versionOf = (side?: Side): FileVersion | undefined => side && { mode: side.mode, id: side.id };
  return {
    path: asText(path),
    from: from && asText(from),
    status: from !== undefined ? "renamed" : !before ? "added" : !after ? "deleted" : "modified",
    before: versionOf(before),
    after: versionOf(after),
    restored,
    no_diff: noDiff,
  };
}

function diffOf(edits: Edit[]): string {
  let diff = "";
  for (const edit of edits) {
    if (edit.noDiff || diff.length > SENT_DIFF_LENGTH) continue;
    const [before, after] = edit.before?.id === edit.after?.id ? [] : [edit.before?.text, edit.after?.text];
    diff += patchOf(edit, linesOf(before), linesOf(after));
  }
  return diff.slice(0, SENT_DIFF_LENGTH);
}

/** More than one only where there are too many changes for one receipt. */
export function findingsOf(
  { calls, commits }: Group,
  edits: Edit[],
  state: State,
  fingerprints: Fingerprints,
): Found[] {
  const facts: Found["facts"] = {
    calls: calls.map(({ sequence }) => sequence),
    unsure: (calls.length > 0 && calls.every(({ isUnsure }) => isUnsure)) || undefined,
  };
  const parts = Math.max(Math.ceil(edits.length / CHANGES.changesPerReceipt), 1);
  return Array.from({ length: parts }, (_, part) => {
    const some = edits.slice(part * CHANGES.changesPerReceipt, (part + 1) * CHANGES.changesPerReceipt);
    const made = part === parts - 1 ? commits.map(({ sha, subject }) => ({ sha, subject })) : [];
    return {
      facts: { ...facts },
      details: { ...state, changes: some.map(changeOf), commits: made },
      diff: diffOf(some),
      lines: writtenLinesOf(some, calls, fingerprints),
    };
  });
}
