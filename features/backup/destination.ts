import { existsSync, realpathSync } from "node:fs";
import { chmod, mkdir, readdir, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { InputError } from "../../common/errors.ts";
import { codeOf, messageOf } from "../../emitter-sdk/errors.ts";

/** `realpath`, for a path whose end may not exist yet. */
function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
}

/** Returns the first folder that it had to make, if any. */
async function makeEmptyFolder(folder: string): Promise<string | undefined> {
  try {
    const made = await mkdir(folder, { recursive: true, mode: 0o700 });
    if ((await readdir(folder)).length === 0) return made;
  } catch (error) {
    const problem = codeOf(error) === "EEXIST" ? "is a file" : `can't be written (${codeOf(error)})`;
    throw new InputError(`${folder} ${problem}. Name a new or empty folder that this user may write.`);
  }
  throw new InputError(`${folder} is not empty, and a backup never overwrites anything. Name a new or empty folder.`);
}

async function makePrivate(folder: string): Promise<void> {
  // Some file systems refuse, and some accept and do nothing.
  await chmod(folder, 0o700).catch(() => {});
  if (((await stat(folder)).mode & 0o077) === 0) return;
  const problem = `${folder} can't be closed to other users, and a backup holds the signing key.`;
  throw new InputError(`${problem} Name a folder of your own, on a disk that has file permissions.`);
}

/** Runs `fill` on a new or empty folder that only its owner can enter. If that fails, nothing of it is left. */
export async function fillPrivateFolder<Result>(
  folder: string,
  home: string,
  fill: () => Promise<Result>,
): Promise<Result> {
  if (`${realPathOf(folder)}/`.startsWith(`${realPathOf(home)}/`)) {
    throw new InputError(`${folder} is inside the home. Name a folder outside ${home}.`);
  }
  const made = await makeEmptyFolder(folder);
  try {
    await makePrivate(folder);
    return await fill();
  } catch (error) {
    const written = made === undefined ? (await readdir(folder)).map((name) => join(folder, name)) : [folder];
    for (const path of written) await rm(path, { recursive: true, force: true });
    const code = codeOf(error);
    if (code === undefined) throw error;
    const cause = code === "ENOSPC" || code === "SQLITE_FULL" ? "its disk is full" : messageOf(error);
    throw new Error(`No backup was made in ${folder}: ${cause}.`, { cause: error });
  }
}
