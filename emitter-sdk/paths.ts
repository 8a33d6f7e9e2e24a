import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Where everything of one home is. Each group has a folder of its own where it may need its own owner or mode. */
export interface Paths {
  home: string;
  config: string;
  store: string;
  /** The latest signed checkpoint, beside the store. */
  checkpoint: string;
  /** The chain's first public key, which a verifier pins. */
  publicKey: string;
  emitSocket: string;
  log: string;
  bin: string;
  hook: string;
  /** A script that runs the `receipts` command for this home, whatever the caller's environment. */
  launcher: string;
  /** The gap journal: one file for each missed event. */
  gaps: string;
  /** What the user's own processes keep, such as how far each transcript has been read. */
  state: string;
  /** Is there only in a home whose daemon has an OS user of its own. */
  systemMark: string;
  /** Only the daemon's user may enter this folder. */
  private: string;
  signingKey: string;
  /** The key that takes over once the receipt that names it is durable. */
  nextSigningKey: string;
  fingerprintKey: string;
  /** The copy of `config` that stays in force while that is broken. */
  lastGoodConfig: string;
  commandSocket: string;
  lock: string;
}

/** `sun_path` holds 104 bytes on macOS and 108 on Linux, the final NUL included. */
export const MAX_SOCKET_PATH_BYTES: number = process.platform === "darwin" ? 103 : 107;

/** Where `setup --system` puts each audited user's home, under that user's id. */
export const SYSTEM_HOMES = "/var/lib/tool-receipts";

export function defaultHome(): string {
  const named = process.env.RECEIPTS_HOME ?? "";
  if (named !== "") return named;
  const system = `${SYSTEM_HOMES}/${process.getuid?.()}`;
  if (existsSync(pathsOf(system).systemMark)) return system;
  const data = process.env.XDG_DATA_HOME ?? "";
  return data.startsWith("/") ? join(data, "receipts") : join(homedir(), ".local", "share", "receipts");
}

export function pathsOf(folder: string): Paths {
  const home = resolve(folder);
  return {
    home,
    config: join(home, "config.toml"),
    store: join(home, "receipts.db"),
    checkpoint: join(home, "checkpoint"),
    publicKey: join(home, "public.pem"),
    emitSocket: join(home, "daemon.sock"),
    log: join(home, "daemon.log"),
    bin: join(home, "bin"),
    hook: join(home, "bin", "receipts-hook"),
    launcher: join(home, "bin", "receipts"),
    gaps: join(home, "gaps"),
    state: join(home, "state"),
    systemMark: join(home, "system"),
    private: join(home, "private"),
    signingKey: join(home, "private", "signing.key"),
    nextSigningKey: join(home, "private", "next.key"),
    fingerprintKey: join(home, "private", "fingerprint.key"),
    lastGoodConfig: join(home, "private", "config.last-good.toml"),
    commandSocket: join(home, "private", "cmd"),
    lock: join(home, "private", "lock"),
  };
}

export function homePaths(): Paths {
  return pathsOf(defaultHome());
}

export function isSystemHome(paths: Paths): boolean {
  return existsSync(paths.systemMark);
}
