import { chmodSync, mkdirSync } from "node:fs";
import { MAX_SOCKET_PATH_BYTES, type Paths } from "../emitter-sdk/paths.ts";
import { InputError } from "./errors.ts";

/** The modes of what the daemon creates for its home's other users to reach. */
export interface Modes {
  file: number;
  socket: number;
}

/** Makes the home's folders, for their owner alone. */
export function prepareHome(paths: Paths): Modes {
  const excess = Buffer.byteLength(paths.emitSocket) - MAX_SOCKET_PATH_BYTES;
  if (excess > 0) {
    throw new InputError(
      `${paths.home} is ${excess} bytes too long a path to hold a Unix socket. Set RECEIPTS_HOME to a shorter one.`,
    );
  }
  for (const folder of [paths.home, paths.private]) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    chmodSync(folder, 0o700);
  }
  return { file: 0o600, socket: 0o600 };
}
