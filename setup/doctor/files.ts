import { existsSync, statfsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { type Finding, failure, ok, orOk, type Problem, warning } from "../../common/findings.ts";
import { shellWord } from "../../common/shell-words.ts";
import { tokenPath } from "../../features/http/token.ts";
import { exposedPartOf, layoutOf } from "../system/home.ts";
import type { DoctorContext } from "./context.ts";

const MB = 1024 * 1024;
const FULL_DISK_BYTES = 10 * MB;
const LOW_DISK_BYTES = 500 * MB;

interface Expected {
  path: string;
  owner: number;
  /** The most that it may allow. */
  mode: number;
}

function ownFiles({ paths }: DoctorContext): Expected[] {
  const owner = process.getuid?.() ?? 0;
  const folders = [paths.home, paths.private, paths.gaps].map((path) => ({ path, owner, mode: 0o700 }));
  const files = [paths.signingKey, paths.fingerprintKey, paths.store, tokenPath(paths)].map((path) => ({
    path,
    owner,
    mode: 0o600,
  }));
  return [...folders, ...files];
}

function systemFiles({ paths }: DoctorContext): Expected[] {
  const daemon = statSync(paths.home).uid;
  return [
    ...layoutOf(paths, { daemon, user: statSync(paths.state).uid }),
    ...[paths.store, `${paths.store}-wal`].map((path) => ({ path, owner: daemon, mode: 0o640 })),
    ...[paths.launcher, paths.hook].map((path) => ({ path, owner: 0, mode: 0o755 })),
  ];
}

function problemsOf({ path, owner, mode }: Expected, sudo: string): Problem[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  if (stats.uid !== owner) {
    return [
      failure(`${path} belongs to user ${stats.uid}, not ${owner}.`, `Run \`sudo chown ${owner} ${shellWord(path)}\`.`),
    ];
  }
  if ((stats.mode & ~mode & 0o077) === 0) return [];
  const message = `${path} has mode ${(stats.mode & 0o7777).toString(8)}, which lets others in.`;
  return [failure(message, `Run \`${sudo}chmod ${mode.toString(8)} ${shellWord(path)}\`.`)];
}

export function checkFiles(context: DoctorContext): Finding[] {
  const { paths, isSystem } = context;
  if (!existsSync(paths.home)) return [];
  const problems = (isSystem ? systemFiles : ownFiles)(context).flatMap((file) =>
    problemsOf(file, isSystem ? "sudo " : ""),
  );
  return orOk(problems, "Owners and modes are right.");
}

/** The mark alone proves nothing, since the user can put one in a home of their own. */
export function checkMode({ paths, isSystem }: DoctorContext): Finding[] {
  if (!isSystem) {
    return [ok("User mode: the agent runs as the key's owner, and could use it. `setup --system` prevents that.")];
  }
  const exposed = exposedPartOf(dirname(paths.home)) ?? exposedPartOf(paths.launcher);
  if (exposed !== undefined) {
    const fix = `Make ${exposed} root's, and writable by nobody else.`;
    return [failure(`System mode is not in force: ${paths.home} or its programs could be replaced.`, fix)];
  }
  return [ok(`System mode: the key and the store belong to user ${statSync(paths.home).uid}, not to the agent's.`)];
}

export function checkDisk({ paths }: DoctorContext): Finding[] {
  if (!existsSync(paths.home)) return [];
  const { bavail, bsize } = statfsSync(paths.home);
  const free = bavail * bsize;
  const message = `${Math.floor(free / MB).toLocaleString("en")} MB are free for ${paths.home}.`;
  if (free >= LOW_DISK_BYTES) return [ok(message)];
  return [(free < FULL_DISK_BYTES ? failure : warning)(message, "Make room: on a full disk no event is recorded.")];
}
