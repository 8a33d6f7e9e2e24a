import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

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
  /** The hook and the launcher. In system mode it is beside the home, out of reach of the daemon's user. */
  bin: string;
  hook: string;
  /** A script that runs the `receipts` command for this home, whatever the caller's environment. */
  launcher: string;
  /** The gap journal: one file for each missed event. */
  gaps: string;
  /** What the user's own processes keep, such as how far each transcript has been read. */
  state: string;
  /** The key of the fingerprints that blame matches. */
  linesKey: string;
  /** One line that names the settings files with hooks, for a user who has uninstalled the package. */
  uninstallAdvice: string;
  /** Is there from `daemon stop` to the next start, so that no hook or proxy takes the stop for a crash. */
  stopped: string;
  /** Asks the next hook to start the workspace recorder, since the daemon runs no program. */
  recorderWanted: string;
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
  const bin = dirname(home).endsWith(SYSTEM_HOMES) ? `${home}-bin` : join(home, "bin");
  return {
    home,
    config: join(home, "config.toml"),
    store: join(home, "receipts.db"),
    checkpoint: join(home, "checkpoint"),
    publicKey: join(home, "public.pem"),
    emitSocket: join(home, "daemon.sock"),
    log: join(home, "daemon.log"),
    bin,
    hook: join(bin, "receipts-hook"),
    launcher: join(bin, "receipts"),
    gaps: join(home, "gaps"),
    state: join(home, "state"),
    linesKey: join(home, "state", "lines.key"),
    uninstallAdvice: join(home, "state", "uninstall.txt"),
    stopped: join(home, "state", "stopped"),
    recorderWanted: join(home, "recorder-wanted"),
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

/** The home for which setup installed this hook or launcher. Empty for any other path. */
export function homeOfProgram(path: string): string {
  const bin = dirname(path);
  const home = bin.slice(0, -"/bin".length);
  const isOurName = path.endsWith("/receipts") || path.endsWith("/receipts-hook");
  const isOurFolder = bin.endsWith("/bin") || bin === pathsOf(home).bin;
  return path.startsWith("/") && isOurName && isOurFolder ? home : "";
}

export function homePaths(): Paths {
  return pathsOf(defaultHome());
}

export function isSystemHome(paths: Paths): boolean {
  return existsSync(paths.systemMark);
}
