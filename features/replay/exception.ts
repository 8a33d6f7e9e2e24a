// The exception that would have let a stopped call through.
import { randomBytes } from "node:crypto";
import { parseConfig } from "../../daemon/config/parse.ts";
import type { Call } from "../../daemon/policy/classify/actions.ts";
import { causesOf } from "../../daemon/policy/classify/evidence.ts";
import type { Step } from "../../daemon/policy/classify/step.ts";
import { rulesOver } from "../../daemon/policy/rules.ts";
import { settingsOf } from "../../daemon/prepare/settings.ts";
import { MASKS } from "../../daemon/redact/mask.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import type { Entry } from "../../receipt/types.ts";
import { reclassify } from "./rejudge.ts";

/** A secret, and what a command printed, will be different next time. */
const asPattern = (text: string): string => text.replace(MASKS, "*").replace(/\$\{__\d+_\}/g, "*");

/** The steps that meet the rule. For a download, that is the one that fetches it. If none can be told, all do. */
function stepsMeeting(rule: string, { flow }: Call): Step[] {
  const found = flow.effects.filter(({ effect }) => rulesOver(effect).includes(rule));
  const causes = new Set(found.flatMap((one) => (one.effect.endsWith("-run") ? causesOf(one) : one.step.invocation)));
  return found.length > 0 ? flow.steps.filter(({ invocation }) => causes.has(invocation)) : flow.steps;
}

function conditionFor(rule: string, call: Call): [name: string, values: string[]] {
  const steps = stepsMeeting(rule, call);
  const all = (valuesOf: (step: Step) => string[]): string[] => [...new Set(steps.flatMap(valuesOf).map(asPattern))];
  if (steps.length > 0 && steps.every(({ kind }) => kind === "shell"))
    return ["command", all(({ invocation }) => [invocation.line])];
  if (steps.every(({ hosts }) => hosts.length > 0 && hosts.every(Boolean))) return ["host", all(({ hosts }) => hosts)];
  return steps.every(({ paths }) => paths.length > 0) ? ["path", all(({ paths }) => paths)] : ["tool", [call.tool]];
}

/** Lines of TOML. Where the call's arguments can't be read, it holds for the whole tool. */
export function exceptionFor(entry: Entry, { home }: Paths): string[] {
  const { tool_name: tool = "", verdict } = entry.receipt.issuer.runtime;
  const { rule = "" } = verdict ?? {};
  const call = reclassify(entry, settingsOf({ config: parseConfig("", ""), fingerprintKey: randomBytes(32), home }));
  const [name, values] =
    typeof call === "string" || call.flow.steps.length === 0 ? ["tool", [tool]] : conditionFor(rule, call);
  const value = values.length === 1 ? values[0] : values;
  return ["[[policy.exceptions]]", `rule = ${JSON.stringify(rule)}`, `${name} = ${JSON.stringify(value)}`];
}
