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

type Condition = [name: string, values: string[]];

/** A command matches by its start and without its redirections, so the hosts and paths are named as well. */
function conditionsFor(rule: string, call: Call): Condition[] {
  const steps = stepsMeeting(rule, call);
  const ofAll = (name: string, valuesOf: (step: Step) => string[]): Condition[] =>
    steps.every((step) => valuesOf(step).length > 0 && valuesOf(step).every(Boolean))
      ? [[name, [...new Set(steps.flatMap(valuesOf).map(asPattern))]]]
      : [];
  return [
    ...ofAll("command", ({ kind, invocation }) => (kind === "shell" ? [invocation.line] : [])),
    ...ofAll("host", ({ hosts }) => hosts),
    ...ofAll("path", ({ paths }) => paths),
  ];
}

/** Lines of TOML. Where the call's arguments can't be read, it holds for the whole tool. */
export function exceptionFor(entry: Entry, { home }: Paths): string[] {
  const { tool_name: tool = "", verdict } = entry.receipt.issuer.runtime;
  const { rule = "" } = verdict ?? {};
  const call = reclassify(entry, settingsOf({ config: parseConfig("", ""), fingerprintKey: randomBytes(32), home }));
  const known = typeof call === "string" || call.flow.steps.length === 0 ? [] : conditionsFor(rule, call);
  const conditions: Condition[] = [
    ["rule", [rule]],
    ...(known.length > 0 ? known : [["tool", [tool]] satisfies Condition]),
  ];
  return [
    "[[policy.exceptions]]",
    ...conditions.map(([name, values]) => `${name} = ${JSON.stringify(values.length === 1 ? values[0] : values)}`),
  ];
}
