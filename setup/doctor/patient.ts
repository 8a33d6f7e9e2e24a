import { readConfig } from "../../daemon/config/parse.ts";
import type { Config } from "../../daemon/config/schema.ts";
import type { DaemonStatus } from "../../daemon/lifecycle/control.ts";
import { daemonStatus } from "../../daemon/lifecycle/process.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import { isSystemHome, type Paths } from "../../emitter-sdk/paths.ts";
import { shellWord } from "../launcher.ts";
import { RUN_SETUP } from "./finding.ts";

/** What several checks need to know. */
export interface Patient {
  paths: Paths;
  isSystem: boolean;
  /** How to run a command that controls the daemon. */
  control: string;
  /** The fix for a hook or launcher that is missing or old. */
  reinstall: string;
  config?: Config;
  /** Set if `config.toml` can't be used. */
  configProblem?: string;
  status?: DaemonStatus;
  /** Set if a daemon is there and does not answer. */
  silence?: string;
}

function configOf(paths: Paths): Pick<Patient, "config" | "configProblem"> {
  try {
    return { config: readConfig(paths.config) };
  } catch (error) {
    return { configProblem: messageOf(error) };
  }
}

export async function patientOf(paths: Paths): Promise<Patient> {
  const isSystem = isSystemHome(paths);
  const control = isSystem ? `sudo ${shellWord(paths.launcher)}` : "receipts";
  const reinstall = isSystem ? "Run `sudo receipts setup --system`." : RUN_SETUP;
  const known = { paths, isSystem, control, reinstall, ...configOf(paths) };
  try {
    return { ...known, status: await daemonStatus(paths) };
  } catch (error) {
    return { ...known, silence: messageOf(error) };
  }
}
