import { randomUUID } from "node:crypto";
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { readBytesIfPresent } from "../../daemon/files.ts";

/** Unlike `realpath`, this follows a link to a file that is yet to be written. */
function targetOf(path: string): string {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  return isLink ? targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
}

/**
 * Gives a file new content in one step, so that no reader sees half of it. A symbolic link, the mode and the
 * owner are kept; `mode` is for a new file. Returns false, and touches nothing, if the content is there already.
 */
export function replaceFile(path: string, content: string | Buffer, mode = 0o600): boolean {
  if (readBytesIfPresent(path)?.equals(Buffer.from(content))) return false;
  const target = targetOf(path);
  const old = statSync(target, { throwIfNoEntry: false });
  if (old) accessSync(target, constants.W_OK);
  mkdirSync(dirname(target), { recursive: true });
  const draft = `${target}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, content, { flag: "wx", mode: 0o600, flush: true });
    if (old) chownSync(draft, old.uid, old.gid);
    chmodSync(draft, old?.mode ?? mode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
  return true;
}
