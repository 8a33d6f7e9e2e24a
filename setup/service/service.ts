import { createHash } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { join } from "node:path";
import { poll } from "../../common/poll.ts";
import { updateFile } from "../../common/replace-file.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { outputOf, runOrThrow } from "../system-tools.ts";
import { extraCertificates, launchdAgent, systemdUnit } from "./files.ts";

const POLL_MS = 100;
const UNLOAD_MS = 30_000;

/** The daemon of one home, as the user's service manager knows it. */
export interface Service {
  kind: string;
  file: string;
  text: string;
  /** A manager that serves another `HOME` would never read the file. */
  isAvailable: () => boolean;
  isRunning: () => boolean;
  /** Starts it, or starts it anew, now and at each login. */
  start: () => void | Promise<void>;
  stop: () => void;
}

function systemd(paths: Paths, name: string): Service {
  const unit = `${name}.service`;
  const configHome = process.env.XDG_CONFIG_HOME ?? "";
  const file = join(configHome.startsWith("/") ? configHome : join(homedir(), ".config"), "systemd", "user", unit);
  return {
    kind: "systemd user unit",
    file,
    text: systemdUnit(paths, { certificates: extraCertificates(file) }),
    isAvailable: () =>
      outputOf("systemctl", "--user", "show-environment")?.split("\n").includes(`HOME=${homedir()}`) ?? false,
    isRunning: () => outputOf("systemctl", "--user", "is-active", unit) !== undefined,
    start() {
      runOrThrow("systemctl", "--user", "daemon-reload");
      runOrThrow("systemctl", "--user", "enable", file);
      outputOf("systemctl", "--user", "reset-failed", unit);
      runOrThrow("systemctl", "--user", "restart", unit);
    },
    stop: () => void outputOf("systemctl", "--user", "disable", "--now", unit),
  };
}

export function launchd(paths: Paths, label: string): Service {
  const domain = `gui/${process.getuid?.()}`;
  const target = `${domain}/${label}`;
  const file = join(homedir(), "Library", "LaunchAgents", `${label}.plist`);
  return {
    kind: "launchd agent",
    file,
    text: launchdAgent(paths, label, extraCertificates(file)),
    isAvailable: () => userInfo().homedir === homedir() && outputOf("launchctl", "print", domain) !== undefined,
    isRunning: () => outputOf("launchctl", "print", target)?.includes("state = running") ?? false,
    // launchd reads the file only when it loads it, and refuses to load a service that is disabled.
    async start() {
      outputOf("launchctl", "bootout", target);
      await poll(() => outputOf("launchctl", "print", target) === undefined, POLL_MS, UNLOAD_MS);
      runOrThrow("launchctl", "enable", target);
      runOrThrow("launchctl", "bootstrap", domain, file);
    },
    stop: () => void outputOf("launchctl", "bootout", target),
  };
}

export function serviceOf(paths: Paths): Service {
  const name = `tool-receipts-${createHash("sha256").update(paths.home).digest("hex").slice(0, 8)}`;
  return process.platform === "darwin" ? launchd(paths, name) : systemd(paths, name);
}

/** Undefined where no service manager serves this user. */
export function availableService(paths: Paths): Service | undefined {
  const service = serviceOf(paths);
  return service.isAvailable() ? service : undefined;
}

export async function installService(service: Service): Promise<void> {
  await updateFile(service.file, service.text, 0o644);
  await service.start();
}

/** Returns whether there was one. */
export function removeService(service: Service): boolean {
  if (!existsSync(service.file)) return false;
  service.stop();
  rmSync(service.file);
  return true;
}
