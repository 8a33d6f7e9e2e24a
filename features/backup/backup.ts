// A backup is a home. It is made by reading alone, so it needs no daemon and holds none up.
import { accessSync, constants, existsSync } from "node:fs";
import { notForThisUser } from "../../daemon/lifecycle/home.ts";
import { isSystemHome, type Paths, pathsOf } from "../../emitter-sdk/paths.ts";
import type { Verification } from "../../receipt/verifier.ts";
import { auditHome } from "../verify/index.ts";
import { fillPrivateFolder } from "./destination.ts";
import { copyOtherFiles } from "./other-files.ts";
import { copyStoreAndKey } from "./store.ts";

export interface Backup {
  folder: string;
  /** Of the copy. */
  verification: Verification;
  /** What could not be read, or is neither a file nor a folder. */
  leftOut: string[];
}

function checkAccess(paths: Paths): void {
  if (!isSystemHome(paths) || !existsSync(paths.private)) return;
  try {
    accessSync(paths.private, constants.R_OK);
  } catch {
    throw notForThisUser(paths);
  }
}

export async function backUp(paths: Paths, folder: string): Promise<Backup> {
  checkAccess(paths);
  const copy = pathsOf(folder);
  const leftOut = await fillPrivateFolder(copy.home, paths.home, async () => {
    // The store comes last, so that no checkpoint or cursor in the copy is ahead of it.
    const unread = await copyOtherFiles(paths, copy);
    await copyStoreAndKey(paths, copy);
    return unread;
  });
  return { folder: copy.home, verification: await auditHome(copy, { isBackup: true }), leftOut };
}
