import { messageOf } from "../../emitter-sdk/errors.ts";
import { checkChain, checkConfig, checkDaemon } from "./evidence.ts";
import { checkDisk, checkFiles, checkMode } from "./files.ts";
import { type Finding, failure } from "./finding.ts";
import { checkSettings } from "./hooks.ts";
import type { Patient } from "./patient.ts";
import { checkHook, checkVersions } from "./programs.ts";

const CHECKS: Record<string, (patient: Patient) => Finding[] | Promise<Finding[]>> = {
  mode: checkMode,
  settings: checkSettings,
  daemon: checkDaemon,
  hook: checkHook,
  versions: checkVersions,
  config: checkConfig,
  files: checkFiles,
  disk: checkDisk,
  chain: checkChain,
};

/** A check that can't be made is a failure, and stops no other. */
export async function examine(patient: Patient): Promise<({ check: string } & Finding)[]> {
  const all = [];
  for (const [check, run] of Object.entries(CHECKS)) {
    try {
      for (const finding of await run(patient)) all.push({ check, ...finding });
    } catch (error) {
      all.push({
        check,
        ...failure(`This could not be checked: ${messageOf(error)}`, "Mend that, then run this again."),
      });
    }
  }
  return all;
}
