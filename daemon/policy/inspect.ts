// The half of judging that needs no memory: what a call does, and what it would have to be compared with.

import type { Action } from "../../hosts/model.ts";
import { isObject, type Json } from "../../receipt/json.ts";
import { EGRESS_CLASSES, type EgressClass } from "../../receipt/types.ts";
import { holds } from "./conditions.ts";
import { cuesIn, placeCue, type Reader } from "./cues.ts";
import { filesIn, isFetched } from "./flow.ts";
import { UNKNOWN_HOST } from "./hosts.ts";
import { LIMITS } from "./limits.ts";
import { SELF_RUNNING } from "./places.ts";
import { RULE_NAMES, ruleNamed } from "./rules.ts";
import type { Budget } from "./shell/budget.ts";
import type { Invocation } from "./shell/invocation.ts";
import type { Finding, Step, Written } from "./steps.ts";
import type { Surroundings } from "./surroundings.ts";
import { type Traced, textOf, traceFile } from "./tools.ts";
import type { Trace } from "./trace.ts";

/** A rule that a call meets, if need be once one of `marks` turns out to be tainted. */
export interface Concern {
  rule: string;
  marks: string[];
}

/** A file that a call writes. */
export interface FileChange {
  file: string;
  append: boolean;
  /** Of its text, and of the commands and files that it comes from. */
  marks: string[];
  /** What running it would meet. */
  concerns: Concern[];
  /** The files that it is made from, or runs. */
  copies: string[];
  holds?: "download" | "secret";
}

/** Plain and bounded. Content and paths are in it only as keyed fingerprints. */
export interface Inspection {
  marks: string[];
  concerns: Concern[];
  /** The rules that the user's exceptions lift for the call as a whole. */
  excused: string[];
  writes: FileChange[];
  runs: string[];
  sends: string[];
}

const CALL: Reader = { isProse: false, shortest: LIMITS.shortestCommandCue };
const EVIDENCE: Reader = { isProse: false, shortest: 0 };

export function egressOf({ steps }: Trace): { egress: EgressClass[]; hosts: string[] } {
  const leaving = steps.filter(({ egress }) => egress.length > 0);
  if (leaving.length === 0) return { egress: [], hosts: [] };
  return {
    egress: EGRESS_CLASSES.filter((name) => leaving.some(({ egress }) => egress.includes(name))),
    hosts: [...new Set(leaving.flatMap(({ hosts }) => hosts))]
      .filter((host) => host !== UNKNOWN_HOST)
      .slice(0, LIMITS.hosts),
  };
}

export function marksOfFiles(paths: Iterable<string>, { mark }: Surroundings): string[] {
  return [...paths].slice(0, LIMITS.files).map((path) => mark(`f ${path}`));
}

class Inspector {
  readonly #tool: string;
  readonly #budget: Budget;
  readonly #surroundings: Surroundings;
  readonly #marksOf = new Map<Invocation, string[]>();
  /** How much more text may be read. Past it, what is left is `unparsed`. */
  #room = LIMITS.expandedLength;

  constructor(tool: string, { surroundings, budget }: Trace) {
    this.#budget = budget;
    this.#tool = tool;
    this.#surroundings = surroundings;
  }

  get isSpent(): boolean {
    return this.#room < 0;
  }

  marks(text: string, reader: Reader): string[] {
    this.#budget.expectProse(text.length);
    this.#room -= text.length;
    if (text === "" || this.isSpent) return [];
    return [...cuesIn(text, reader).cues].map(this.#surroundings.mark);
  }

  isExcused(rule: string, steps: (Step | undefined)[]): boolean {
    return this.#surroundings.policy.exceptions.some(
      (exception) =>
        exception.rule.includes(rule) &&
        steps.some((step) => holds(exception, "every", this.#tool, step, this.#surroundings)),
    );
  }

  concerns({ findings, steps }: Trace): Concern[] {
    const byRule = new Map<string, Set<string>>();
    const add = (rule: string, marks: string[]): void => {
      const all = byRule.get(rule) ?? new Set();
      for (const mark of marks) if (all.size < LIMITS.cues) all.add(mark);
      byRule.set(rule, all);
    };
    const stepOf = findings.length > 0 ? new Map(steps.map((step) => [step.invocation, step])) : undefined;
    for (const finding of findings) {
      // An exception for a host holds for what is downloaded from it, whichever command then runs that.
      const causes =
        finding.rule === "tainted-download-run" ? finding.evidence.map((cause) => stepOf?.get(cause)) : [finding.step];
      if (!causes.every((cause) => this.isExcused(finding.rule, [cause, finding.step])))
        add(finding.rule, this.#evidence(finding));
    }
    for (const rule of this.#surroundings.policy.rules) {
      for (const step of steps.length > 0 ? steps : [undefined]) {
        if (!holds(rule, "some", this.#tool, step, this.#surroundings) || this.isExcused(rule.name, [step])) continue;
        add(rule.name, step ? this.#commandMarks(step.invocation) : []);
      }
    }
    return Array.from(byRule, ([rule, marks]) => ({ rule, marks: [...marks] }));
  }

  change(
    path: string,
    { step, sources, text, append, arms }: Written,
    known: string[] | undefined,
    trace: Trace,
  ): FileChange {
    const [file = ""] = marksOfFiles([path], this.#surroundings);
    const downloads = sources.filter(isFetched);
    const origin = (arms ? [step.invocation] : downloads.map(({ by }) => by)).flatMap((by) => this.#commandMarks(by));
    const marks = [...origin, ...(known ?? this.marks(text ?? "", CALL))];
    const content = text && !this.isSpent ? traceFile(path, text, trace) : undefined;
    // These files hold many commands, of which a call runs one.
    const isMenu = /\/(?:package\.json|Makefile)$/.test(path);
    const concerns = (content ? this.concerns(content) : []).filter(
      ({ rule }) => !isMenu || ruleNamed(rule, this.#surroundings.policy)?.tainted,
    );
    if (content?.budget.isSpent) concerns.push({ rule: "unparsed", marks: [] });
    const rule = arms ?? "tainted-download-run";
    if (origin.length > 0 && !this.isExcused(rule, [step])) concerns.push({ rule, marks: origin });
    const copied = filesIn(sources);
    const isSecret = sources.some(({ kind, owner }) => kind === "secret" && owner !== undefined) && text === undefined;
    const holds = isSecret ? "secret" : downloads.some(({ kind }) => kind === "download") ? "download" : undefined;
    return {
      file,
      append,
      marks: isMenu ? [] : marks,
      concerns,
      copies: marksOfFiles([...copied, ...(content?.ran ?? [])], this.#surroundings),
      holds,
    };
  }

  #evidence({ evidence, path, files }: Finding): string[] {
    const place = path && placeCue(path);
    return [...new Set(evidence)]
      .flatMap((invocation) => this.#commandMarks(invocation))
      .concat(place ? this.#surroundings.mark(place) : [], marksOfFiles(files, this.#surroundings));
  }

  #commandMarks(invocation: Invocation): string[] {
    let marks = this.#marksOf.get(invocation);
    if (marks) return marks;
    const { line, program, args, stdin, output, code, parent } = invocation;
    const bare = [program, ...args].join(" ");
    // The commands of an inner shell have their own evidence.
    const texts = new Set(
      code?.isShell ? [line.slice(0, 256), stdin?.text.slice(0, 256)] : [line, bare, output ?? stdin?.text, code?.text],
    );
    marks = this.marks([...texts].join("\n"), EVIDENCE);
    // A payload is copied as it is encoded, so what it decodes to answers for it.
    const decoders = parent?.code?.from
      .slice(0, LIMITS.sources)
      .filter((from) => from.stdin && from.output !== from.stdin.text);
    for (const decoder of decoders ?? []) marks = marks.concat(this.marks(decoder.stdin?.text ?? "", EVIDENCE));
    this.#marksOf.set(invocation, marks);
    return marks;
  }
}

export function inspect(tool: string, { trace, text, problem }: Traced, surroundings: Surroundings): Inspection {
  const inspector = new Inspector(tool, trace);
  const { exceptions, rules } = surroundings.policy;
  const marks = inspector.marks(text, CALL);
  const concerns = inspector.concerns(trace);
  const writes = [...trace.written]
    .slice(0, LIMITS.files)
    .map(([path, written]) => inspector.change(path, written, written.text === text ? marks : undefined, trace));
  // Nobody has to run these: writing them is enough.
  for (const [at, path] of [...trace.written.keys()].entries()) {
    if (!SELF_RUNNING.test(path)) continue;
    const dangers =
      writes[at]?.concerns.filter(({ rule }) => /^tainted-(?:download-run|upload|credentials)$/.test(rule)) ?? [];
    concerns.push(...dangers.map((danger) => ({ ...danger, rule: "tainted-persistence" })));
  }
  const names = exceptions.length > 0 ? [...RULE_NAMES, ...rules.map(({ name }) => name)] : [];
  const steps = trace.steps.length > 0 ? trace.steps : [undefined];
  const excused = names.filter((rule) => steps.every((step) => inspector.isExcused(rule, [step])));
  const isUnread = problem !== undefined || inspector.isSpent || trace.written.size > LIMITS.files;
  if (isUnread && !excused.includes("unparsed")) concerns.push({ rule: "unparsed", marks: [] });
  const [runs, sends] = [marksOfFiles(trace.ran, surroundings), marksOfFiles(trace.sent, surroundings)];
  return { marks, concerns, excused, writes, runs, sends };
}

/** The marks of a result or a prompt, joined, and whether there was more than could be kept. */
export function marksOfProse(text: string, mark: Surroundings["mark"]): { marks: string; isPartial: boolean } {
  const { cues, isPartial } = cuesIn(text, { isProse: true, shortest: 0 });
  return {
    marks: Array.from(cues, (cue) => mark(cue)).join(""),
    isPartial: isPartial || text.length >= LIMITS.resultLength,
  };
}

/** A web tool's result repeats what was asked for, which the page did not say. */
export function resultText(actions: Action[], output: Json | undefined, limit: number): string {
  const isWeb = actions.some(({ kind }) => kind === "fetch" || kind === "search");
  return textOf(isWeb && isObject(output) ? { ...output, url: undefined, query: undefined } : output, limit);
}
