// What a run that passed has to teach: what failed, what fixed it, and what was changed. No model is asked.
import { relative } from "node:path";
import { isWithin } from "../../../daemon/policy/places.ts";
import { cutText } from "../../../daemon/prepare/keep.ts";
import { sha256 } from "../../../receipt/primitives.ts";
import { LIMITS } from "../limits.ts";
import type { Teaching } from "../records.ts";
import { fitAsCorrection } from "./corrections.ts";
import { signatureOf, tellingLinesOf } from "./errors.ts";
import type { Step } from "./steps.ts";

export interface PassedRun {
  root: string;
  words: string[];
  steps: Step[];
  /** Whether the user has agreed that this tool's results be kept. */
  mayQuote: (tool: string) => boolean;
}

export interface Derivation {
  teaching: Teaching;
  /** The receipts of the calls that it tells of. */
  cites: number[];
}

type Command = Step & { command: string };

const hasPassed = ({ call }: Step): boolean => call.status === "success";
const receiptsOf = (steps: Step[]): number[] => steps.flatMap(({ call }) => call.sequences);

/** Not what came from an untrusted source, what the gate would stop, or what no hook saw. */
function isTeachable({ call: { verdict, reconstructed, details } }: Step): boolean {
  return !verdict?.taint && (verdict?.decision ?? "pass") === "pass" && !reconstructed && !details;
}

function isShortCommand(step: Step): step is Command {
  return step.command !== undefined && step.command.length <= LIMITS.commandLength && !step.command.includes("\n");
}

/** The project's files that these steps wrote, with the first step that wrote each. */
function changesIn(steps: Step[], root: string): { files: string[]; by: Step[] } {
  const writers = new Map<string, Step>();
  for (const step of steps.filter(hasPassed)) {
    for (const path of step.written) {
      const isPlain =
        isWithin(path, root) && path !== root && !path.includes("$") && path.length <= LIMITS.commandLength;
      if (isPlain && !writers.has(path) && writers.size < LIMITS.filesInLesson) writers.set(path, step);
    }
  }
  return { files: [...writers.keys()].map((path) => relative(root, path)).sort(), by: [...writers.values()] };
}

function correctionAmong(later: Step[], failed: Command): Command | undefined {
  const attempt = { command: failed.command, error: failed.call.error ?? "" };
  // A search that finds nothing fails in silence, and nothing was wrong with it.
  if (!failed.changes && tellingLinesOf(attempt.error).length === 0) return undefined;
  // A look at a file corrects only another look.
  const tried = later.filter(({ changes }) => changes || !failed.changes).slice(0, LIMITS.correctionDistance);
  let best: { step?: Command; fit: number } = { fit: 0 };
  for (const step of tried.filter(hasPassed).filter(isShortCommand)) {
    const fit = fitAsCorrection(attempt, step.command, step === tried[0]);
    if (fit > best.fit) best = { step, fit };
  }
  return best.step;
}

function lessonOfFailure(failed: Command, { root, words, steps, mayQuote }: PassedRun): Derivation | undefined {
  // What was started beside the failing call can't be an answer to it.
  const ended = failed.call.sequences.at(-1) ?? 0;
  const later = steps.filter(({ call }) => call.sequence > ended && call.agent_id === failed.call.agent_id);
  const retry = later.find(
    (step) => hasPassed(step) && step.command === failed.command && step.call.cwd === failed.call.cwd,
  );
  const fixed = retry ?? correctionAmong(later, failed);
  if (!fixed) return undefined;

  const between = later.slice(0, later.indexOf(fixed)).filter((step) => step.changes && hasPassed(step));
  // Where an untrusted call may be what fixed it, leaving that call out would teach something false.
  if (![fixed, ...between].every(isTeachable)) return undefined;
  const { files, by } = changesIn(between, root);
  const commands = between.filter(isShortCommand).slice(-LIMITS.stepsInLesson);
  if (retry && files.length + commands.length === 0) return undefined;

  const { error = "", tool_name: tool = "" } = failed.call;
  const [line] = mayQuote(tool) ? tellingLinesOf(error) : [];
  const failure = {
    command: failed.command,
    signature: signatureOf(failed.command, failed.program, error),
    error: line && cutText(line, LIMITS.errorLength),
    correction: retry ? undefined : fixed.command,
    steps: [...new Set(commands.map(({ command }) => command))],
  };
  return { teaching: { words, failure, files }, cites: receiptsOf([failed, fixed, ...commands, ...by]) };
}

/** Lessons with the same key say the same, whatever prompt led to them. */
export function keyOf({ failure, files }: Teaching): string {
  const { command, correction, steps } = failure ?? {};
  const essence = correction === undefined ? [command, steps, files] : [command, correction];
  return sha256(JSON.stringify(essence).replace(/\s+/g, " ")).slice(0, 32);
}

export function derive(run: PassedRun): Derivation[] {
  const failures = run.steps
    .filter(isShortCommand)
    .filter((step) => step.call.status === "failure" && !step.call.cause && isTeachable(step))
    .slice(-LIMITS.failuresInRun);
  // Of failures with one command and one error, the first is followed by all that the fix took.
  const byFailure = new Map<string, Derivation>();
  for (const failed of failures) {
    const key = `${failed.command} ${signatureOf(failed.command, failed.program, failed.call.error ?? "")}`;
    const lesson = byFailure.has(key) ? undefined : lessonOfFailure(failed, run);
    if (lesson) byFailure.set(key, lesson);
  }
  const byKey = new Map([...byFailure.values()].map((lesson) => [keyOf(lesson.teaching), lesson]));
  const lessons = [...byKey.values()].slice(-LIMITS.lessonsFromRun);

  const { files, by } = changesIn(run.steps.filter(isTeachable), run.root);
  const isTold = files.every((file) => lessons.some(({ teaching }) => teaching.files.includes(file)));
  if (!isTold && run.words.length > 0) lessons.push({ teaching: { words: run.words, files }, cites: receiptsOf(by) });
  return lessons;
}
