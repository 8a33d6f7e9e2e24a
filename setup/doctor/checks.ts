import { type Finding, failure } from "../../common/findings.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import type { DoctorContext } from "./context.ts";
import { checkChain, checkConfig, checkDaemon } from "./evidence.ts";
import { checkDisk, checkFiles, checkMode } from "./files.ts";
import { checkSettings } from "./hooks.ts";
import { checkMcp } from "./mcp.ts";
import { checkHook, checkVersions } from "./programs.ts";

const CHECKS: Record<string, (context: DoctorContext) => Finding[] | Promise<Finding[]>> = {
  mode: checkMode,
  settings: checkSettings,
  mcp: checkMcp,
  daemon: checkDaemon,
  hook: checkHook,
  versions: checkVersions,
  config: checkConfig,
  files: checkFiles,
  disk: checkDisk,
  chain: checkChain,
};

/** A check that can't be made is a failure, and stops no other. */
export async function runChecks(context: DoctorContext): Promise<({ check: string } & Finding)[]> {
  const all = [];
  for (const [check, run] of Object.entries(CHECKS)) {
    try {
      for (const finding of await run(context)) all.push({ check, ...finding });
    } catch (error) {
      all.push({
        check,
        ...failure(`This could not be checked: ${messageOf(error)}`, "Mend that, then run this again."),
      });
    }
  }
  return all;
}
