// Judges one recorded call again, from its details and its session's memory.

import { type Call, classifyCall } from "../../daemon/policy/classify/actions.ts";
import { summarise } from "../../daemon/policy/classify/summary.ts";
import { hitsOfFacts, type Judgement, judge } from "../../daemon/policy/judge.ts";
import { type Memory, noteIn } from "../../daemon/policy/memory.ts";
import { ownerOfKind } from "../../daemon/policy/owners.ts";
import { RULE_NAMES } from "../../daemon/policy/rules.ts";
import { Workspace } from "../../daemon/policy/workspace.ts";
import { wasCut } from "../../daemon/prepare/keep.ts";
import type { Settings } from "../../daemon/prepare/settings.ts";
import { surroundingsOf } from "../../daemon/prepare/surroundings.ts";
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

/** The call as it was classified then: with the branches and the answers that the disk gave at the time. */
export function reclassify(entry: Entry, settings: Settings): Call | Obstacle {
  const { receipt, details } = entry;
  const { tool_name: tool, secrets, details_hash: hadDetails } = receipt.issuer.runtime;
  if (!details) return hadDetails ? "erased" : "not kept";
  if (details.sealed) return "sealed";
  const { input, context = {}, cwd, marks } = details;
  if (input === undefined) return "not kept";
  if (isCut(input)) return "cut";

  const surroundings = {
    ...surroundingsOf(settings, cwd),
    daemonPid: undefined,
    secretsIn: secrets ? maskedSecretsIn : () => [],
  };
  const branches = [context.branch, context.other_branches]
    .flat()
    .map((name) => (typeof name === "string" ? name : undefined));
  const workspace = new Workspace(surroundings, {
    branchOf: () => branches.shift(),
    recorded: noteIn(marks?.taint ?? {}).answers,
  });
  return classifyCall({ tool, input, actions: actionsOf(entry) }, workspace);
}

/** `lifted` has the rules that approvals had lifted for the session by then. */
export function rejudge(
  entry: Entry,
  memory: Memory,
  settings: Settings,
  lifted: ReadonlyMap<string, number>,
): Judgement | Obstacle {
  const call = reclassify(entry, settings);
  if (typeof call === "string") return call;
  const { runtime } = entry.receipt.issuer;
  const { rule, taint } = runtime.verdict ?? {};
  const summary = summarise(call);
  const further = hitsOfFacts(runtime);
  const hasUnkeptText =
    runtime.secrets !== undefined || actionsOf(entry).some(({ kind }) => kind === "write" || kind === "fetch");
  const met = summary.findings.flatMap(({ rules }) => rules);
  // What was written or sent is not kept, nor is a secret, but the verdict says what they led to and where they came from.
  if (rule && ((hasUnkeptText && RULE_NAMES.includes(rule)) || (taint && met.includes(rule))))
    further.push([rule, taint?.sequence ?? 0]);
  if (taint && call.text === "")
    for (const own of met.filter((name) => !RULE_NAMES.includes(name))) further.push([own, taint.sequence]);
  return judge(summary, { memory, surroundings: call.flow.workspace.surroundings }, further, lifted);
}
