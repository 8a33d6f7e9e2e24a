import { spawnSync } from "node:child_process";
import { readBytesIfPresent } from "../../common/files.ts";
import { VERSION } from "../../common/package.ts";
import { probeHook } from "../probe.ts";
import { nativeHook } from "../programs.ts";
import { type Finding, failure, ok, orOk, type Problem, warning } from "./finding.ts";
import type { Patient } from "./patient.ts";

/** With the daemon down the event would only be a gap of our own making. */
export function checkHook({ paths, status, reinstall: fix }: Patient): Finding[] {
  const { status: code } = spawnSync(paths.hook, ["--help"], { env: {} });
  if (code !== 0) return [failure(`The hook ${paths.hook} is missing or does not run.`, fix)];
  if (!status) return [warning("No event was sent through the hook.", "Start the daemon, then run this again.")];
  const problem = probeHook(paths, "doctor");
  return [problem === undefined ? ok("An event went through the hook, and has its receipt.") : failure(problem, fix)];
}

export function checkVersions({ paths, status, reinstall: fix }: Patient): Finding[] {
  const problems: Problem[] = [];
  const launched = spawnSync(paths.launcher, ["--version"], { env: {}, encoding: "utf8" });
  const versions = { "The running daemon": status?.version, [paths.launcher]: launched.stdout?.trim() };
  if (launched.status !== 0) problems.push(failure(`${paths.launcher}, which starts the daemon, does not run.`, fix));
  for (const [name, version] of Object.entries(versions)) {
    if (version && version !== VERSION) problems.push(warning(`${name} is version ${version}, not ${VERSION}.`, fix));
  }
  const [shipped, installed] = [nativeHook(), readBytesIfPresent(paths.hook)];
  if (shipped && installed && !shipped.equals(installed)) {
    problems.push(warning(`${paths.hook} is not this package's hook.`, fix));
  }
  return orOk(
    problems,
    `Version ${VERSION} on Node ${process.versions.node}, with the ${shipped ? "native" : "Node"} hook.`,
  );
}
