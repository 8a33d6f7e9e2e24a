// The one way that a whole file is written, so that no reader, crash or power cut ever finds half of it.

import { randomUUID } from "node:crypto";
import { constants } from "node:fs";
import {
  access,
  chmod,
  chown,
  link,
  lstat,
  mkdir,
  open,
  readFile,
  readlink,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { codeOf } from "../emitter-sdk/errors.ts";

export type FileContent = string | Uint8Array | AsyncIterable<string>;

const orAbsent = (error: unknown): undefined => {
  if (codeOf(error) !== "ENOENT") throw error;
};

const draftOf = (path: string): string => `${path}.${randomUUID().slice(0, 8)}.tmp`;

/** Unlike `realpath`, this follows a link to a file that is yet to be written. */
async function targetOf(path: string): Promise<string> {
  const isLink = (await lstat(path).catch(orAbsent))?.isSymbolicLink();
  return isLink ? targetOf(resolve(await realpath(dirname(path)), await readlink(path))) : path;
}

export async function renameDurably(from: string, to: string): Promise<void> {
  await rename(from, to);
  const folder = await open(dirname(to), "r");
  await folder.sync().finally(() => folder.close());
}

/**
 * A symbolic link, the mode and the owner are kept; `mode` is for a new file. `check` gets the path of the finished
 * draft, and may throw to leave the file as it was.
 */
export async function replaceFile(
  path: string,
  content: FileContent,
  mode = 0o600,
  check?: (draft: string) => Promise<void>,
): Promise<void> {
  const target = await targetOf(path);
  const old = await stat(target).catch(orAbsent);
  if (old) await access(target, constants.W_OK);
  await mkdir(dirname(target), { recursive: true });
  const draft = draftOf(target);
  try {
    await writeFile(draft, content, { flag: "wx", mode: 0o600, flush: true });
    if (old) await chown(draft, old.uid, old.gid);
    await chmod(draft, old?.mode ?? mode);
    await check?.(draft);
    await renameDurably(draft, target).catch(async (error) => {
      // A file that is a mount point, as in a dev container, can only be written where it is.
      if (codeOf(error) !== "EBUSY") throw error;
      await writeFile(target, await readFile(draft), { flush: true });
    });
  } finally {
    await rm(draft, { force: true });
  }
}

/** `replaceFile`, but it touches nothing and returns false if the content is there already. */
export async function updateFile(path: string, content: string | Buffer, mode?: number): Promise<boolean> {
  if ((await readFile(path).catch(orAbsent))?.equals(Buffer.from(content))) return false;
  await replaceFile(path, content, mode);
  return true;
}

/** Writes a file unless there is one. Of two processes that do so at once, the first wins. */
export async function createFile(path: string, content: string): Promise<void> {
  const draft = draftOf(path);
  try {
    await replaceFile(draft, content);
    await link(draft, path);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  } finally {
    await rm(draft, { force: true });
  }
}
