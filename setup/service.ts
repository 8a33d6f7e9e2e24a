import { createHash } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { join } from "node:path";
import { updateFile } from "../common/replace-file.ts";
import type { Paths } from "../emitter-sdk/paths.ts";
import { launchdAgent, systemdUnit } from "./service-files.ts";
import { ask, tell } from "./system-tools.ts";

/** The daemon of one home, as the user's service manager knows it. */
export interface Service {
  kind: string;
  file: string;
  text: string;
  /** A manager that serves another `HOME` would never read the file. */
  isAvailable: () => boolean;
  isRunning: () => boolean;
  /** Starts it, or starts it anew, now and at each login. */
  start: () => void;
  stop: () => void;
}

function systemd(paths: Paths, name: string): Service {
  const unit = `${name}.service`;
  const configHome = process.env.XDG_CONFIG_HOME ?? "";
  const file = join(configHome.startsWith("/") ? configHome : join(homedir(), ".config"), "systemd", "user", unit);
  return {
    kind: "systemd user unit",
    file,
    text: systemdUnit(paths),
    isAvailable: () =>
      ask("systemctl", "--user", "show-environment")?.split("\n").includes(`HOME=${homedir()}`) ?? false,
    isRunning: () => ask("systemctl", "--user", "is-active", unit) !== undefined,
    start() {
      tell("systemctl", "--user", "daemon-reload");
      tell("systemctl", "--user", "enable", file);
      ask("systemctl", "--user", "reset-failed", unit);
      tell("systemctl", "--user", "restart", unit);
    },
    stop: () => void ask("systemctl", "--user", "disable", "--now", unit),
  };
}

function launchd(paths: Paths, label: string): Service {
  const domain = `gui/${process.getuid?.()}`;
  const target = `${domain}/${label}`;
  const file = join(homedir(), "Library", "LaunchAgents", `${label}.plist`);
  return {
    kind: "launchd agent",
    file,
    text: launchdAgent(paths, label),
    isAvailable: () => userInfo().homedir === homedir() && ask("launchctl", "print", domain) !== undefined,
    isRunning: () => ask("launchctl", "print", target)?.includes("state = running") ?? false,
    start() {
      if (ask("launchctl", "print", target) === undefined) tell("launchctl", "bootstrap", domain, file);
      else tell("launchctl", "kickstart", "-k", target);
    },
    stop: () => void ask("launchctl", "bootout", target),
  };
}

export function serviceOf(paths: Paths): Service {
  const name = `tool-receipts-${createHash("sha256").update(paths.home).digest("hex").slice(0, 8)}`;
  return process.platform === "darwin" ? launchd(paths, name) : systemd(paths, name);
}

export async function installService(service: Service): Promise<void> {
  await updateFile(service.file, service.text, 0o644);
  service.start();
}

/** Returns whether there was one. */
export function removeService(service: Service): boolean {
  if (!existsSync(service.file)) return false;
  service.stop();
  rmSync(service.file);
  return true;
}
