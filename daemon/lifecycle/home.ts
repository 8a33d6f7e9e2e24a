import { appendFileSync, chmodSync, mkdirSync, statSync } from "node:fs";
import { InputError } from "../../common/errors.ts";
import { isSystemHome, MAX_SOCKET_PATH_BYTES, type Paths } from "../../emitter-sdk/paths.ts";

/** The modes of what the daemon creates for its home's other users to reach. */
export interface Modes {
  file: number;
  socket: number;
}

const OWNER_ONLY: Modes = { file: 0o600, socket: 0o600 };
/** In system mode the group is the audited user, who may read and emit. */
const WITH_READERS: Modes = { file: 0o640, socket: 0o660 };

export const UPGRADING = "Upgrading the store";

export function checkSocketPath(paths: Paths): void {
  const excess = Buffer.byteLength(paths.emitSocket) - MAX_SOCKET_PATH_BYTES;
  if (excess > 0) {
    throw new InputError(
      `${paths.home} is ${excess} bytes too long a path to hold a Unix socket. Set RECEIPTS_HOME to a shorter one.`,
    );
  }
}

export function notForThisUser(paths: Paths): Error {
  return new Error(`In system mode only the daemon's own user may do that. Use \`sudo ${paths.launcher} ...\`.`);
}

/** Makes the home's folders, for their owner alone. A system home has them from `setup --system`. */
export function prepareHome(paths: Paths): Modes {
  checkSocketPath(paths);
  if (isSystemHome(paths)) {
    if (statSync(paths.home).uid !== process.getuid?.()) throw notForThisUser(paths);
    process.umask(0o022);
    return WITH_READERS;
  }
  for (const folder of [paths.home, paths.private]) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    chmodSync(folder, 0o700);
  }
  return OWNER_ONLY;
}

/** SQLite deletes these two files at a clean stop, and a reader who may not create them can't open the store. */
export function leaveStoreReadable(paths: Paths): void {
  if (!isSystemHome(paths)) return;
  for (const suffix of ["-wal", "-shm"]) appendFileSync(paths.store + suffix, "", { mode: WITH_READERS.file });
}
