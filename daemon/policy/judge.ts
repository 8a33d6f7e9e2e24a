// The half of judging that needs the session's memory.
import type { Runtime, Verdict } from "../../receipt/types.ts";
import type { Concern, FileChange, Inspection } from "./inspect.ts";
import type { FileNote, Memory } from "./memory.ts";
import { RULE_NAMES, ruleNamed } from "./rules.ts";
import type { Policy } from "./settings.ts";

export type Judgement = Pick<Verdict, "decision" | "rule" | "taint">;

export const UNJUDGED: Judgement = { decision: "ask", rule: "unjudged" };

/** A rule that fires, and the untrusted result behind it, or 0. */
export type Hit = [rule: string, source: number];

function hitsOf(concerns: Concern[], whole: string[], memory: Memory, policy: Policy): Hit[] {
  return concerns.flatMap(({ rule, marks }): Hit[] => {
    // A command too plain to be recognised answers with the call that it stands in.
    const source = memory.sourceOf(marks.length > 0 ? marks : whole);
    if (source !== undefined || !ruleNamed(rule, policy)?.tainted) return [[rule, source ?? 0]];
    const { partialSource } = memory;
    return partialSource && !marks.some((mark) => memory.isTyped(mark)) ? [["unread-source", partialSource]] : [];
  });
}

export function hitsOfFacts({ mcp }: Partial<Runtime>): Hit[] {
  return mcp?.changed === true ? [["changed-tool", 0]] : [];
}

/** `further` are rules that the call meets for reasons outside its arguments. */
export function judge(
  inspection: Inspection | undefined,
  memory: Memory,
  policy: Policy,
  further: Hit[] = [],
): Judgement {
  if (!inspection) return UNJUDGED;
  const { marks, concerns, runs, sends, excused } = inspection;
  const hits = [
    ...hitsOf(concerns, marks, memory, policy),
    ...runs.flatMap((file) => Object.entries(memory.file(file)?.rules ?? {})),
    ...sends.flatMap((file): Hit[] => (memory.file(file)?.holds === "secret" ? [["secret-egress", 0]] : [])),
    ...further,
  ].filter(([rule]) => !excused.includes(rule) && ruleNamed(rule, policy));

  const rank = ([rule]: Hit): number =>
    (ruleNamed(rule, policy)?.decision === "deny" ? 0 : 1000) + (RULE_NAMES.indexOf(rule) + 1 || RULE_NAMES.length + 1);
  const [rule, cause] = hits.sort((a, b) => rank(a) - rank(b))[0] ?? [];
  const sequence = cause || (memory.sourceOf(marks) ?? memory.sourceOf(runs));
  return {
    decision: (rule !== undefined && ruleNamed(rule, policy)?.decision) || "pass",
    rule,
    taint: sequence === undefined ? undefined : { sequence },
  };
}

function noteOn(change: FileChange, hasHappened: boolean, memory: Memory, policy: Policy): FileNote {
  // Until a write is known to have happened, the file may still hold what it did.
  const origins = [...(change.append || !hasHappened ? [change.file] : []), ...change.copies];
  const earlier = origins.flatMap((file) => memory.file(file) ?? []);
  const rules = [
    ...earlier.flatMap((note) => Object.entries(note.rules ?? {})),
    ...hitsOf(change.concerns, change.marks, memory, policy),
  ];
  const source = memory.sourceOf(change.marks) ?? memory.sourceOf(origins);
  const holds = change.holds ?? earlier.find((note) => note.holds)?.holds;
  return {
    ...(source && { source }),
    ...(rules.length > 0 && { rules: Object.fromEntries(rules) }),
    ...(holds && { holds }),
  };
}

/** What the session has to remember of the files that a call writes, where that is news. */
export function notesOnFiles(
  { writes }: Inspection,
  hasHappened: boolean,
  memory: Memory,
  policy: Policy,
): Record<string, FileNote> | undefined {
  const news = writes
    .map((change) => [change.file, noteOn(change, hasHappened, memory, policy)] as const)
    .filter(([file, note]) => JSON.stringify(note) !== JSON.stringify(memory.file(file) ?? {}));
  return news.length > 0 ? Object.fromEntries(news) : undefined;
}
