import { existsSync } from "node:fs";
import { type Finding, failure, ok, warning } from "../../common/findings.ts";
import { shellWord } from "../../common/shell-words.ts";
import { counted } from "../../common/terminal.ts";
import { unsignedNotes } from "../../features/gaps/journal.ts";
import { auditHome } from "../../features/verify/home.ts";
import type { DoctorContext } from "./context.ts";

export function checkDaemon({ paths, control, status, silence }: DoctorContext): Finding[] {
  if (silence !== undefined) {
    const fix = `End its process, whose id is in ${paths.log}. Then run \`${control} daemon start\`.`;
    return [failure("The daemon is there, but does not answer.", fix)];
  }
  if (!status) return [failure("The daemon is not running.", `Run \`${control} daemon start\`.`)];
  // `checkConfig` has the configuration's problem, with the daemon down too.
  const problems = Object.entries(status).filter(([name]) => name.endsWith("Problem") && name !== "configProblem");
  return [
    ok(`The daemon is running, as process ${status.pid}.`),
    ...problems.flatMap(([, problem]) => (typeof problem === "string" ? [warning(problem, `See ${paths.log}.`)] : [])),
  ];
}

export function checkConfig({ paths, configProblem }: DoctorContext): Finding[] {
  if (configProblem) return [failure(configProblem, "Correct it. Until then the last good one stays in force.")];
  return [ok(existsSync(paths.config) ? `${paths.config} is valid.` : "The defaults are in force.")];
}

/** The whole home moves, since the store is evidence only together with its WAL, checkpoint and key. */
function howToSetAside({ paths, isSystem, control, reinstall }: DoctorContext): string {
  const [home, aside] = [
    paths.home,
    `${paths.home}-damaged-${new Date().toISOString().slice(0, 19).replaceAll(":", "")}`,
  ];
  const sudo = isSystem ? "sudo " : "";
  const steps = [`${control} daemon stop`, `${sudo}mv ${shellWord(home)} ${shellWord(aside)}`];
  if (!isSystem && existsSync(paths.config)) {
    steps.push(`mkdir -m 700 ${shellWord(home)}`, `cp ${shellWord(`${aside}/config.toml`)} ${shellWord(home)}`);
  }
  return `Keep it as evidence, whole, and start a new chain: \`${steps.join(" && ")}\`. ${reinstall}`;
}

export async function checkChain(context: DoctorContext): Promise<Finding[]> {
  const { paths, control } = context;
  const hasBegun = [paths.store, paths.checkpoint, paths.publicKey].some((path) => existsSync(path));
  if (!hasBegun) return [ok("Nothing is recorded yet.")];
  const { flaw, receipts, gaps, recovered } = await auditHome(paths);
  if (flaw) return [failure(`The chain does not hold. ${flaw.message}`, howToSetAside(context))];

  const findings = [ok(`The chain holds: ${counted(receipts, "receipt")}, ${counted(gaps, "gap")}.`)];
  if (gaps > recovered) {
    const fix = "Run `receipts reconcile` to recover tool calls. `receipts list --event gap` shows what was missed.";
    findings.push(warning(`${counted(gaps - recovered, "gap")} not recovered.`, fix));
  }
  const unsigned = unsignedNotes(paths);
  if (unsigned > 0) {
    findings.push(
      warning(`${counted(unsigned, "gap")} in the journal, not yet signed.`, `Run \`${control} daemon start\`.`),
    );
  }
  return findings;
}
