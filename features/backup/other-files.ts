// All of a home but its store and signing key: the configuration, gap notes, programs, and what features keep.
import { lstat, mkdir, open, readdir, stat } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { replaceFile } from "../../common/replace-file.ts";
import { codeOf } from "../../emitter-sdk/errors.ts";
import { isSystemHome, type Paths } from "../../emitter-sdk/paths.ts";
import { Database } from "../../store/database.ts";
import { copyDatabase } from "./store.ts";

/** Drafts, and what SQLite keeps beside a database. */
const TRANSIENT = /\.tmp$|\.db-(wal|shm|journal)$/;

function isPassedOver(paths: Paths, path: string): boolean {
  if ([paths.store, paths.signingKey, paths.nextSigningKey, paths.lock].includes(path)) return true;
  // The daemon rebuilds its databases from the store. Copied earlier than that, one could hold what was forgotten since.
  if (dirname(path) === paths.private && path.endsWith(".db")) return true;
  // In a system home these are root's, and `setup --system` writes them anew.
  if ((path === paths.bin || path === paths.systemMark) && isSystemHome(paths)) return true;
  return TRANSIENT.test(path);
}

async function copyFile(from: string, to: string, mode: number): Promise<void> {
  if (from.endsWith(".db")) {
    const database = await Database.open(from, "read");
    return copyDatabase(database, to, mode).finally(() => database.close());
  }
  const file = await open(from);
  await replaceFile(to, file.createReadStream(), mode).finally(() => file.close());
}

/** Files keep their modes. Returns the paths that were left out. */
export async function copyOtherFiles(paths: Paths, copy: Paths): Promise<string[]> {
  const leftOut: string[] = [];

  async function copyItem(path: string): Promise<void> {
    const target = join(copy.home, relative(paths.home, path));
    // A user may link a part of the home elsewhere. Deeper down, an agent may have made the link.
    const stats = await (dirname(path) === paths.home ? stat : lstat)(path);
    const mode = stats.mode & 0o777;
    if (stats.isFile()) await copyFile(path, target, mode);
    else if (stats.isDirectory()) {
      const names = await readdir(path);
      await mkdir(target, { mode: mode | 0o700 });
      await copyItems(path, names);
    } else if (!stats.isSocket()) leftOut.push(path);
  }

  async function copyItems(folder: string, names: string[]): Promise<void> {
    for (const path of names.map((name) => join(folder, name))) {
      if (isPassedOver(paths, path)) continue;
      await copyItem(path).catch((error: unknown) => {
        // The daemon removes a gap note once it has signed it.
        if (codeOf(error) === "ENOENT") return;
        if (codeOf(error) !== "EACCES" || path === paths.fingerprintKey) throw error;
        leftOut.push(path);
      });
    }
  }

  await copyItems(paths.home, await readdir(paths.home));
  return leftOut;
}
