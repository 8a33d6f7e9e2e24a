// The calls of the C library that Node does not offer.
import { closeSync, openSync } from "node:fs";
import type { Socket } from "node:net";
import koffi from "koffi";
import type { PeerCredential } from "../../receipt/types.ts";

const { platform } = process;
const libc = koffi.load(platform === "darwin" ? "libSystem.B.dylib" : null);
const getsockopt = libc.func("int getsockopt(int, int, int, void *, void *)");
const flock = libc.func("int flock(int, int)");

const LOCK_EXCLUSIVE_NOW = 2 | 4;
const LINUX = { SOL_SOCKET: 1, SO_PEERCRED: 17 };
const DARWIN = { SOL_LOCAL: 0, LOCAL_PEERCRED: 1, LOCAL_PEERPID: 2 };

/** Large enough for Linux's `ucred` and macOS's `xucred`. */
const fields = new Uint32Array(32);
const length = new Uint32Array(1);

function optionOf(descriptor: number, level: number, name: number): Uint32Array {
  length[0] = fields.byteLength;
  if (getsockopt(descriptor, level, name, fields, length) !== 0) throw new Error(`getsockopt: errno ${koffi.errno()}`);
  return fields;
}

/** Who is at the other end, by the kernel's word. */
export function peerOf(socket: Socket & { _handle?: { fd: number } }): PeerCredential {
  const descriptor = socket._handle?.fd ?? -1;
  if (platform === "darwin") {
    const [, uid = 0] = optionOf(descriptor, DARWIN.SOL_LOCAL, DARWIN.LOCAL_PEERCRED);
    const [pid = 0] = optionOf(descriptor, DARWIN.SOL_LOCAL, DARWIN.LOCAL_PEERPID);
    return { pid, platform, uid };
  }
  const [pid = 0, uid = 0, gid = 0] = optionOf(descriptor, LINUX.SOL_SOCKET, LINUX.SO_PEERCRED);
  return { gid, pid, platform, uid };
}

/** Takes a lock that lasts until this process ends, however it ends. False if another process has it. */
export function lockForLife(path: string): boolean {
  return flock(openSync(path, "a", 0o600), LOCK_EXCLUSIVE_NOW) === 0;
}

export function isLocked(path: string): boolean {
  const file = openSync(path, "r");
  const isFree = flock(file, LOCK_EXCLUSIVE_NOW) === 0;
  closeSync(file);
  return !isFree;
}

/** Gives back the holes that a busy spell has left. Other C libraries lack this call, and do not hoard as glibc does. */
export function returnFreedMemory(): void {
  try {
    libc.func("int malloc_trim(size_t)")(0);
  } catch {
    // There is nothing to give back.
  }
}
