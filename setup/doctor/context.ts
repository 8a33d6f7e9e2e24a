import { shellWord } from "../../common/shell-words.ts";
import { readConfig } from "../../daemon/config/parse.ts";
import type { Config } from "../../daemon/config/schema.ts";
import type { DaemonStatus } from "../../daemon/lifecycle/control.ts";
import { daemonStatus } from "../../daemon/lifecycle/process.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import { isSystemHome, type Paths } from "../../emitter-sdk/paths.ts";
import { activeSetups, type Setup } from "../../features/coverage/index.ts";
import type { Agent } from "../../hosts/agent.ts";
import { loadAgents } from "../../hosts/load-agent.ts";

/** What several checks need to know. */
export interface DoctorContext {
  paths: Paths;
  isSystem: boolean;
  /** How to run a command that controls the daemon. */
  control: string;
  /** The fix for a hook or launcher that is missing or old. */
  reinstall: string;
  agents: Agent[];
  /** Throws if the record of setups is damaged. */
  setupsOf: (agent: Agent) => Setup[];
  config?: Config;
  /** Set if `config.toml` can't be used. */
  configProblem?: string;
  status?: DaemonStatus;
  /** Set if a daemon is there and does not answer. */
  silence?: string;
}

function configOf(paths: Paths): Pick<DoctorContext, "config" | "configProblem"> {
  try {
    return { config: readConfig(paths.config) };
  } catch (error) {
    return { configProblem: messageOf(error) };
  }
}

export async function readContext(paths: Paths): Promise<DoctorContext> {
  const isSystem = isSystemHome(paths);
  const control = isSystem ? `sudo ${shellWord(paths.launcher)}` : "receipts";
  const reinstall = isSystem ? "Run `sudo receipts setup --system`." : "Run `receipts setup`.";
  const setupsOf = ({ id }: Agent): Setup[] => activeSetups(paths).filter(({ agent }) => agent === id);
  const known = { paths, isSystem, control, reinstall, agents: await loadAgents(), setupsOf, ...configOf(paths) };
  try {
    return { ...known, status: await daemonStatus(paths) };
  } catch (error) {
    return { ...known, silence: messageOf(error) };
  }
}
