// How to read a database in WAL mode where SQLite can't write its `-wal` and `-shm` files beside it.
import { existsSync, statSync } from "node:fs";
import { stampOf } from "../common/files.ts";

interface WayToRead {
  /** Parameters of SQLite's `file:` URI. */
  query: string;
  pragma?: string;
  /** Without locks, nothing keeps a writer from changing what is being read. */
  lacksLocks?: boolean;
}

/** In order of preference. The later ones write nothing, so they work on a full disk and on a read-only one. */
export function* waysToRead(path: string): Generator<WayToRead> {
  yield { query: "" };
  yield { query: "readonly_shm=1" };
  // Every connection to a database in WAL mode keeps both files in being. So if one is absent, nobody has it open.
  const wal = statSync(`${path}-wal`, { throwIfNoEntry: false });
  if (wal && existsSync(`${path}-shm`)) return;
  // A crash leaves receipts in the WAL, which `immutable` would pass over. In exclusive mode its index is kept in memory.
  if (wal?.size) yield { query: "vfs=unix-none", pragma: "PRAGMA locking_mode = EXCLUSIVE;", lacksLocks: true };
  else yield { query: "immutable=1", lacksLocks: true };
}

/** Gives a check that throws once the database has been written to. */
export function watchForWrites(path: string): () => void {
  const stamp = (): string => `${stampOf(path)} ${stampOf(`${path}-wal`)}`;
  const before = stamp();
  return () => {
    if (stamp() !== before) throw new Error(`${path} began to change while it was read. Run this again.`);
  };
}
