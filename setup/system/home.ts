import { randomBytes } from "node:crypto";
import {
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { tokenPath } from "../../features/http/token.ts";

export interface Parties {
  user: number;
  daemon: number;
  /** The group of which only the audited user is a member. */
  readers: number;
}

interface Item {
  path: string;
  owner: number;
  mode: number;
  /** Makes it a file. */
  content?: string;
}

const ROOT = 0;

/** What a system home holds before its daemon first runs. All of it has the readers' group. */
export function layoutOf(paths: Paths, { user, daemon }: Omit<Parties, "readers">): Item[] {
  return [
    // With the set-group-id bit, what the daemon creates has the readers' group too.
    { path: paths.home, owner: daemon, mode: 0o2750 },
    { path: paths.private, owner: daemon, mode: 0o700 },
    { path: paths.gaps, owner: daemon, mode: 0o1770 },
    // The daemon reads the record of setups in it. Other users can't enter the home at all.
    { path: paths.state, owner: user, mode: 0o711 },
    { path: paths.bin, owner: ROOT, mode: 0o755 },
    { path: paths.log, owner: daemon, mode: 0o640, content: "" },
    { path: tokenPath(paths), owner: daemon, mode: 0o640, content: randomBytes(32).toString("base64url") },
    { path: paths.config, owner: ROOT, mode: 0o644, content: "" },
    { path: paths.systemMark, owner: ROOT, mode: 0o644, content: "This home's daemon has an OS user of its own.\n" },
  ];
}

/** The daemon's user owns the home, and could swap a name in it for a link to any file. So root follows none. */
function setOwnerAndMode({ path, owner, mode }: Item, group: number): void {
  const refusal = new Error(`${path} is a link. Remove it, then try again.`);
  if (lstatSync(path).isSymbolicLink()) throw refusal;
  const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(file);
    if (!stats.isDirectory() && stats.nlink > 1) throw refusal;
    fchownSync(file, owner, group);
    fchmodSync(file, mode);
  } finally {
    closeSync(file);
  }
}

export function createSystemHome(paths: Paths, parties: Parties): void {
  mkdirSync(dirname(paths.home), { recursive: true });
  for (const item of layoutOf(paths, parties)) {
    const { path, content } = item;
    const found = lstatSync(path, { throwIfNoEntry: false });
    if (!found && content === undefined) mkdirSync(path, { mode: 0o700 });
    else if (!found) writeFileSync(path, content ?? "", { mode: 0o600, flag: "wx" });
    setOwnerAndMode(item, parties.readers);
  }
}

/** Gives the home a `bin` like any other's, as a link. Neither root nor a new hook goes through it. */
export function linkPrograms(paths: Paths): void {
  const link = join(paths.home, "bin");
  // Only in a tree that is root's can nobody swap a folder for a link while it is being deleted.
  if (lstatSync(link, { throwIfNoEntry: false })?.uid === ROOT) {
    const old = join(paths.bin, "old");
    renameSync(link, old);
    if (lstatSync(old).uid === ROOT) rmSync(old, { recursive: true });
  }
  symlinkSync(paths.bin, link);
}

/** The first of `path` and the folders above it that someone other than root could change or replace. */
export function exposedPartOf(path: string): string | undefined {
  const above = dirname(path) === path ? undefined : exposedPartOf(dirname(path));
  if (above !== undefined || !existsSync(path)) return above;
  if (realpathSync(path) !== path) return exposedPartOf(realpathSync(path));
  const { uid, mode } = statSync(path);
  const isSticky = (mode & 0o1000) !== 0;
  return uid === ROOT && ((mode & 0o022) === 0 || isSticky) ? undefined : path;
}
