// What the gate asks about the user's files, as they are at this moment.
import { relative } from "node:path";
import { Repositories } from "../../../daemon/gate/repositories.ts";
import type { Questions, Repository } from "../../../daemon/policy/surroundings.ts";
import { CHANGES } from "../limits.ts";
import { asText, itemsOf } from "./git.ts";
import { readHead } from "./head.ts";
import { realPathOf, submodulesOf } from "./locate.ts";
import { PrivateGit } from "./private-git.ts";
import { entryOf, STATUS } from "./status.ts";

/** A file that is only gone from the working tree can't be lost again. */
const IS_DELETED = /^1 (?:\.D|D\.) /;

async function unsavedIn(root: string, scratch: string): Promise<Repository["unsaved"]> {
  const git = new PrivateGit(root, scratch);
  try {
    await git.followSettings();
    git.followIndex((await readHead(git.gitFolder)).commit);
    const items = itemsOf(await git.run([...STATUS, "-unormal", "--ignored=matching"]));
    if (items.length > CHANGES.unsavedFiles) return undefined;
    const pathsOf = (kind: RegExp): string[] =>
      items.filter((item) => kind.test(item) && !IS_DELETED.test(item)).map((item) => asText(entryOf(item).path));
    // Nobody has looked inside a submodule, and so it may hold anything.
    const submodules = submodulesOf(root).map((folder) => `${relative(root, folder)}/`);
    return { changed: pathsOf(/^[1u]/), untracked: pathsOf(/^\?/), ignored: [...pathsOf(/^!/), ...submodules] };
  } finally {
    git.remove();
  }
}

const repositories = new Repositories();

/** What can't be found out is left out. */
export async function answerGate({ paths, unsaved }: Questions, scratch: string): Promise<Record<string, Repository>> {
  const found = await repositories.lookAt(paths);
  for (const folder of unsaved) {
    const repository = found[folder];
    if (repository?.root === undefined) continue;
    repository.unsaved = await unsavedIn(realPathOf(repository.root), scratch).catch(() => undefined);
  }
  return found;
}
