// Judges one recorded call again, from its details and its session's marks.
import { surroundingsOf } from "../../daemon/gate/surroundings.ts";
import { inspect } from "../../daemon/policy/inspect.ts";
import { hitsOfFacts, type Judgement, judge } from "../../daemon/policy/judge.ts";
import type { Memory } from "../../daemon/policy/memory.ts";
import { ownerOfKind } from "../../daemon/policy/owners.ts";
import { RULE_NAMES } from "../../daemon/policy/rules.ts";
import { traceCall } from "../../daemon/policy/tools.ts";
import { wasCut } from "../../daemon/prepare/keep.ts";
import type { Settings } from "../../daemon/prepare/settings.ts";
import { MASK_OPENING, MASKS } from "../../daemon/redact/mask.ts";
import { actionsOf } from "../../hosts/recorded.ts";
import { isObject, type Json } from "../../receipt/json.ts";
import type { Entry } from "../../receipt/types.ts";

/** Why a call can't be judged again. */
export type Obstacle = "erased" | "sealed" | "cut" | "not kept";

function isCut(input: Json): boolean {
  const values = isObject(input) ? Object.values(input) : [input];
  return (isObject(input) && "…" in input) || values.some((value) => typeof value === "string" && wasCut(value));
}

/** A secret's mask says whose it was. */
function maskedSecretsIn(text: string): string[] {
  return (text.match(MASKS) ?? []).flatMap((mask) => ownerOfKind(mask.slice(MASK_OPENING.length, -1)) ?? []);
}

export function rejudge(entry: Entry, memory: Memory, settings: Settings): Judgement | Obstacle {
  const { receipt, details } = entry;
  const { tool_name: tool = "", verdict, secrets, details_hash: hadDetails } = receipt.issuer.runtime;
  if (!details) return hadDetails ? "erased" : "not kept";
  if (details.sealed) return "sealed";
  const { input, context, cwd } = details;
  if (input === undefined) return "not kept";
  if (isCut(input)) return "cut";

  const around = {
    ...surroundingsOf(settings, cwd),
    daemonPid: undefined,
    secretsIn: secrets ? maskedSecretsIn : () => [],
  };
  const branch = typeof context?.branch === "string" ? context.branch : undefined;
  const traced = traceCall({ tool, input, actions: actionsOf(entry) }, around, () => branch);
  const inspection = inspect(tool, traced, around);
  const further = hitsOfFacts(receipt.issuer.runtime);
  // What was written to a file is not kept, nor is a secret, but the verdict says where they came from.
  for (const { rule } of inspection.concerns) {
    const isAboutContent = traced.text === "" && !RULE_NAMES.includes(rule);
    if (verdict?.taint && (rule === verdict.rule || isAboutContent)) further.push([rule, verdict.taint.sequence]);
  }
  return judge(inspection, memory, settings.config.policy, further);
}
