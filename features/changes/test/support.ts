import { readdirSync } from "node:fs";
import type { Home } from "../../../test-support/home.ts";
import type { Project } from "../../../test-support/project.ts";
import type { Story, Turn } from "../../sessions/index.ts";

/** Each change as its status, its path, and the places of its calls in the turn. */
export function changesOf({ changes, calls }: Turn) {
  const placeOf = (call: number) => calls.findIndex(({ sequence }) => sequence === call);
  return changes.map((change) => `${change.status} ${change.path} [${change.calls.map(placeOf).join()}]`);
}

export const gapsOf = ({ turns }: Story) => turns.flatMap(({ gaps }) => gaps);

/** The tree that the project's own git would commit. */
export const treeOf = (project: Project) =>
  project.sh(
    'export GIT_INDEX_FILE=$(mktemp); cp -p "$(env -u GIT_INDEX_FILE git rev-parse --git-path index)" $GIT_INDEX_FILE; git add -A; git write-tree; rm $GIT_INDEX_FILE',
  );

/** The processes of a home's recorders, which their scratch folders are named for. */
export function recordersOf(home: Home) {
  const folders = readdirSync(home.env.TMPDIR!).filter((name) => name.startsWith("receipts-recorder-"));
  return folders.map((folder) => Number(folder.split("-")[3]));
}
