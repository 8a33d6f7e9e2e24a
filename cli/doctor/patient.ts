import type { DaemonStatus } from "../../daemon/features/control.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import { isSystemHome, type Paths } from "../../emitter-sdk/paths.ts";
import { daemonStatus } from "../daemon-process.ts";
import { shellWord } from "../setup/launcher.ts";

/** What several checks need to know. */
export interface Patient {
  paths: Paths;
  isSystem: boolean;
  /** How to run a command that controls the daemon. */
  control: string;
  /** The fix for a hook or launcher that is missing or old. */
  reinstall: string;
  status?: DaemonStatus;
  /** Set if a daemon is there and does not answer. */
  silence?: string;
}

export async function patientOf(paths: Paths): Promise<Patient> {
  const isSystem = isSystemHome(paths);
  const control = isSystem ? `sudo ${shellWord(paths.launcher)}` : "receipts";
  const reinstall = isSystem ? "Run `sudo receipts setup --system`." : "Run `receipts setup claude-code`.";
  const known = { paths, isSystem, control, reinstall };
  try {
    return { ...known, status: await daemonStatus(paths) };
  } catch (error) {
    return { ...known, silence: messageOf(error) };
  }
}
