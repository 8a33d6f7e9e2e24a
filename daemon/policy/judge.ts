// Holds what a call would do against its session's memory and the rules.
import type { Runtime, Verdict } from "../../receipt/types.ts";
import type { CallSummary, FileKeys, Finding } from "./classification.ts";
import { INSTALLING } from "./effects.ts";
import type { Memory } from "./memory.ts";
import { type Circumstances, namesLifting, RULE_NAMES, ruleNamed } from "./rules.ts";
import type { Surroundings } from "./surroundings.ts";

export type Judgement = Omit<Verdict, "shadow">;

/** A rule that fires, and the result behind it, or 0. */
export type Hit = [rule: string, source: number];

export interface Knowledge {
  memory: Memory;
  surroundings: Surroundings;
}

function applies({ unlessCreated, ifBegunIn }: Finding, memory: Memory): boolean {
  const file = unlessCreated && memory.file(unlessCreated);
  if (file?.created && file.holds !== "secret") return false;
  return ifBegunIn?.some((folder) => memory.has("began", folder)) ?? true;
}

/** `whole` are the phrases of the call, which answer for a command that is too plain to be recognised. */
export function hitsOf(finding: Finding, whole: string[], { memory, surroundings }: Knowledge): Hit[] {
  if (!applies(finding, memory)) return [];
  const evidence = finding.evidence.length > 0 ? finding.evidence : whole;
  const taint = memory.sourceOf(evidence) ?? memory.sourceOf(evidence, "printed");
  const suggestion = taint ?? memory.sourceOf(evidence, "read");
  const orders = memory.sourceOf(evidence, "ordered") ?? memory.ordersSource;
  const requests = orders === undefined ? finding.requests.concat(finding.looseRequests ?? []) : finding.requests;
  const circumstances: Circumstances = {
    isRequested: requests.some((request) => request.every((word) => memory.has("typed", word))),
    isTainted: taint !== undefined,
    isUsual: finding.isUsual === true && suggestion === undefined,
    isInstalling: memory.has("typed", surroundings.fingerprint(INSTALLING)),
    followsOrders: orders !== undefined,
    mayBeTainted: memory.partialSource !== undefined && taint === undefined,
  };
  const source = suggestion ?? orders ?? 0;
  const sources: Record<string, number | undefined> = {
    "unread-source": memory.partialSource,
    "planted-instruction": orders,
  };
  return finding.rules
    .filter((rule) => ruleNamed(rule, surroundings.policy)?.when(circumstances))
    .map((rule) => [rule, Object.hasOwn(sources, rule) ? (sources[rule] ?? 0) : source]);
}

export function hitsOfFacts({ mcp }: Partial<Runtime>): Hit[] {
  return mcp?.changed === true ? [["changed-tool", 0]] : [];
}

function hitsOfCall({ phrases, findings, runs, builds, sends }: CallSummary, knowledge: Knowledge): Hit[] {
  const { memory } = knowledge;
  const onRunning = (file: FileKeys): Hit[] => Object.entries(memory.file(file)?.rules ?? {});
  // Building what was fetched is what fetching it is for, so that is never denied.
  const onBuilding = (file: FileKeys): Hit[] =>
    onRunning(file).filter(([rule]) => rule === "downloaded-code" || memory.file(file)?.holds !== "download");
  const orders = memory.sourceOf(phrases, "ordered");
  const hits: Hit[] = [];
  for (const finding of findings) hits.push(...hitsOf(finding, phrases, knowledge));
  for (const file of runs) hits.push(...onRunning(file));
  for (const file of builds) hits.push(...onBuilding(file));
  if (sends.some((file) => memory.file([file])?.holds === "secret")) hits.push(["secret-egress", 0]);
  if (orders !== undefined) hits.push(["planted-instruction", orders]);
  return hits;
}

/** The user's own `ask` has the more telling reason. Their `deny` comes last, so that it can't hide a graver one. */
function placeOf(rule: string, decision: string | undefined): number {
  return RULE_NAMES.indexOf(rule) + 1 || (decision === "deny" ? RULE_NAMES.length + 1 : 0);
}

/**
 * `further` are rules that the call meets for reasons outside its arguments. `lifted` has the receipts of the
 * approvals that lift a rule for this session.
 */
export function judge(
  summary: CallSummary | undefined,
  knowledge: Knowledge,
  further: Hit[] = [],
  lifted?: ReadonlyMap<string, number>,
): Judgement {
  if (!summary) return { decision: "ask", rule: "unjudged" };
  const { memory } = knowledge;
  const { policy } = knowledge.surroundings;
  const candidates = [...hitsOfCall(summary, knowledge), ...further].flatMap(([rule, source]) => {
    const decision = summary.excused.includes(rule) ? undefined : ruleNamed(rule, policy)?.decision;
    const approval = namesLifting(rule).flatMap((name) => lifted?.get(name) ?? [])[0];
    const rank = (approval ? 2000 : 0) + (decision === "deny" ? 0 : 1000) + placeOf(rule, decision);
    return decision ? [{ rule, source, decision, approval, rank }] : [];
  });
  const [first] = candidates.sort((a, b) => a.rank - b.rank);
  const sequence = first?.source || (memory.sourceOf(summary.phrases) ?? memory.sourceOf(summary.runs.flat()));
  const taint = sequence === undefined ? undefined : { sequence };
  if (!first?.approval) return { decision: first?.decision ?? "pass", rule: first?.rule, taint };
  return { decision: "pass", rule: first.rule, taint, approval: { sequence: first.approval } };
}
