import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import type { Argv } from "yargs";
import { InputError } from "../../common/errors.ts";
import { columns, jsonBlock, print, printable, shortened } from "../../common/terminal.ts";
import { egressOf } from "../../daemon/policy/classify/summary.ts";
import { RULE_NAMES, ruleNamed } from "../../daemon/policy/rules.ts";
import { settingsOf } from "../../daemon/prepare/settings.ts";
import { surroundingsOf } from "../../daemon/prepare/surroundings.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { configToTry } from "../../features/replay/candidate.ts";
import { explainCommand } from "../../features/replay/explain.ts";
import { defineCommand } from "../command.ts";
import type { Group } from "../help.ts";
import { JSON_OPTION, POLICY_OPTION, textOption } from "../options.ts";

interface Options {
  policy?: string;
  json?: boolean;
}

const SHOWN_COMMANDS = 100;

async function explain({
  command,
  cwd = ".",
  policy: candidate,
  json,
}: Options & { command: string; cwd?: string }): Promise<void> {
  if (command.trim() === "") throw new InputError("The command is empty.");
  const paths = homePaths();
  const config = configToTry(paths, candidate);
  const { policy } = config;
  const around = surroundingsOf(
    settingsOf({ config, fingerprintKey: randomBytes(32), home: paths.home }),
    resolve(cwd),
  );
  const { call, verdict, ifTainted: copied } = await explainCommand(command, around);
  const { decision, rule } = verdict;
  const { egress, hosts } = egressOf(call.flow);
  const { mode } = around.project;
  const reason = rule && ruleNamed(rule, policy)?.reason;
  const commands = call.flow.steps.map(({ invocation: { program, args, cwd: folder, elevated }, ...step }) => {
    return { program, args, cwd: folder, elevated, egress: step.egress };
  });
  if (json) {
    const verdicts = { verdict: { decision, rule, reason }, if_tainted: copied };
    return print(jsonBlock({ commands, problem: call.problem, egress, hosts, mode, ...verdicts }));
  }

  const quoted = (word: string): string => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word));
  const parse = commands
    .slice(0, SHOWN_COMMANDS)
    .map(({ program, args, cwd: folder, elevated, egress: classes }, at) => {
      const remarks = [elevated && "as another user", folder !== around.cwd && `in ${folder}`, ...classes].filter(
        Boolean,
      );
      const words = shortened([program, ...args].map(quoted).join(" "), 200);
      return [at === 0 ? "Runs" : "", remarks.length > 0 ? `${words}  [${remarks.join(", ")}]` : words];
    });
  const rows = [
    ...(parse.length > 0 ? parse : [["Runs", "nothing"]]),
    ...(commands.length > SHOWN_COMMANDS ? [["", `and ${commands.length - SHOWN_COMMANDS} more`]] : []),
    ...(call.problem ? [["Not all read", call.problem]] : []),
    ["Egress", egress.join(", ") || "none"],
    ["Hosts", hosts.join(", ") || "none named"],
    ["Verdict", rule ? `${decision} (${rule}): ${reason}` : "pass"],
    ...(copied.rule === rule ? [] : [["If tainted", `${copied.decision} (${copied.rule})`]]),
    ["Mode", mode === "shadow" ? "shadow: verdicts are recorded, and stop nothing" : "enforce"],
  ];
  await print(...columns(rows.map((row) => row.map(printable))));
}

async function listRules({ policy: candidate, json }: Options): Promise<void> {
  const { policy } = configToTry(homePaths(), candidate);
  const rules = [...RULE_NAMES, ...policy.rules.map(({ name }) => name)].map((name) => {
    const { decision = "", reason = "" } = ruleNamed(name, policy) ?? {};
    return { name, decision, exceptions: policy.exceptions.filter(({ rule }) => rule.includes(name)).length, reason };
  });
  const rows = rules.map((rule) => Object.values(rule).map((cell) => printable(`${cell}`)));
  await print(...(json ? [jsonBlock(rules)] : columns([["RULE", "DECISION", "EXCEPTIONS", "REASON"], ...rows])));
}

export const group: Group = "gate";

export default defineCommand({
  command: "policy",
  describe: "Explain how the gate judges a command, or list its rules",
  builder: (yargs) =>
    yargs
      .options({ policy: POLICY_OPTION, json: JSON_OPTION })
      .command({
        command: "explain <command>",
        describe: "Show a shell command's parse, egress classes and rule. It is not run",
        builder: (inner: Argv<Options>) =>
          inner
            .positional("command", { type: "string", demandOption: true, describe: "In quotes, as one argument" })
            .options({ cwd: textOption("The folder that it would run in") })
            .example("$0 policy explain 'git push -f origin main'", ""),
        handler: explain,
      })
      .command("rules", "List the rules in force", (inner) => inner, listRules)
      .demandCommand(1, "Name what to do: explain or rules."),
  handler() {},
});
