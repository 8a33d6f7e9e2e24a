import { jsonLine, print, printable, styled } from "../../common/terminal.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { defineCommand } from "../command.ts";
import type { Group } from "../help.ts";
import { JSON_OPTION } from "../options.ts";

const LABELS = { ok: styled("green", "ok  "), warning: styled("yellow", "WARN"), failure: styled("red", "FAIL") };
const CHECK_WIDTH = 9;

async function doctor(json: boolean): Promise<void> {
  const { runChecks } = await import("../../setup/doctor/checks.ts");
  const { readContext } = await import("../../setup/doctor/context.ts");
  const context = await readContext(homePaths());
  const findings = await runChecks(context);
  const healthy = findings.every(({ level }) => level !== "failure");
  if (!healthy) process.exitCode = 1;
  if (json)
    return print(jsonLine({ healthy, home: context.paths.home, mode: context.isSystem ? "system" : "user", findings }));
  for (const { check, level, message, fix } of findings) {
    await print(`${LABELS[level]}  ${check.padEnd(CHECK_WIDTH)} ${printable(message)}`);
    if (fix !== undefined) await print(`      ${"".padEnd(CHECK_WIDTH)} Fix: ${printable(fix)}`);
  }
}

export const group: Group = "start";

export default defineCommand({
  command: "doctor",
  describe: "Check that calls are being recorded, and say how to mend what is wrong",
  builder: (yargs) =>
    yargs.options({ json: JSON_OPTION }).example("$0 doctor", "Run it in a project, to check its settings too"),
  handler: ({ json = false }) => doctor(json),
});
