import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { type Finding, failure, orOk, type Problem, warning } from "../../common/findings.ts";
import { VERSION } from "../../common/package.ts";
import { probeHook } from "../agents/probe.ts";
import { hasOtherHook, nativeHook } from "../programs/install.ts";
import type { DoctorContext } from "./context.ts";

/** With the daemon down the event would only be a gap of our own making. */
export function checkHook({ paths, status, agents, setupsOf, reinstall: fix }: DoctorContext): Finding[] {
  const { status: code } = spawnSync(paths.hook, ["--help"], { env: {} });
  if (code !== 0) return [failure(`The hook ${paths.hook} is missing or does not run.`, fix)];
  if (!status) return [warning("No event was sent through the hook.", "Start the daemon, then run this again.")];
  const setUp = agents.filter((agent) => setupsOf(agent).length > 0);
  const problems = (setUp.length > 0 ? setUp : agents.slice(0, 1)).flatMap(
    (agent) => probeHook(paths, agent, "doctor") ?? [],
  );
  const failures = [...new Set(problems)].map((problem) => failure(problem, fix));
  return orOk(failures, "An event went through the hook, and has its receipt.");
}

export function checkVersions({ paths, status, reinstall: fix }: DoctorContext): Finding[] {
  const problems: Problem[] = [];
  const launched = spawnSync(paths.launcher, ["--version"], { env: {}, encoding: "utf8" });
  const versions = { "The running daemon": status?.version, [paths.launcher]: launched.stdout?.trim() };
  if (launched.status !== 0) problems.push(failure(`${paths.launcher}, which starts the daemon, does not run.`, fix));
  for (const [name, version] of Object.entries(versions)) {
    if (version && version !== VERSION) problems.push(warning(`${name} is version ${version}, not ${VERSION}.`, fix));
  }
  if (existsSync(paths.hook) && hasOtherHook(paths)) {
    problems.push(warning(`${paths.hook} is not this package's hook.`, fix));
  }
  return orOk(
    problems,
    `Version ${VERSION} on Node ${process.versions.node}, with the ${nativeHook() ? "native" : "Node"} hook.`,
  );
}
