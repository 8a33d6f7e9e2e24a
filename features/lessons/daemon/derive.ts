// What a run that passed has to teach: what failed, and what fixed it. No model is asked.
import { relative } from "node:path";
import { isWithin } from "../../../daemon/policy/places.ts";
import { cutText } from "../../../daemon/prepare/keep.ts";
import { sha256 } from "../../../receipt/primitives.ts";
import { LIMITS } from "../limits.ts";
import type { Teaching } from "../records.ts";
import { fitAsCorrection, isMisspellingOf, plainCommand } from "./corrections.ts";
import { signatureOf, tellingLinesOf } from "./errors.ts";
import type { Step } from "./steps.ts";

export interface PassedRun {
  root: string;
  words: string[];
  steps: Step[];
  /** The command line that passed it. */
  verifier: string;
  /** Whether the user has agreed that this tool's results be kept. */
  mayQuote: (tool: string) => boolean;
}

export interface Derivation {
  teaching: Teaching;
  /** The receipts of the calls and the changes that it tells of. */
  cites: number[];
}

type Command = Step & { command: string };

const hasPassed = ({ call }: Step): boolean => call.status === "success";
const receiptsOf = (steps: Step[]): number[] => steps.flatMap(({ call, looks = [] }) => [...call.sequences, ...looks]);
/** A command that failed may have written files first. */
const hasActed = (step: Step): boolean => step.changes && (hasPassed(step) || Boolean(step.looks?.length));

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
  for (const step of steps) {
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
    const fit = fitAsCorrection(attempt, step.command, step.command === tried[0]?.command);
    if (fit > best.fit) best = { step, fit };
  }
  return best.step;
}

/** What it took for a failed command to pass. */
interface Fix {
  correction?: string;
  /** The call that passed, unless that was the verifier. */
  passed?: Step;
  before: Step[];
}

function fixOf(failed: Command, { root, steps, verifier }: PassedRun): Fix | undefined {
  const { sequences, agent_id: agent, cwd, error = "" } = failed.call;
  // What was started beside the failing call can't be an answer to it.
  const later = steps.filter(({ call }) => call.sequence > (sequences.at(-1) ?? 0) && call.agent_id === agent);
  const isRetry = ({ command = "", call }: Step): boolean =>
    plainCommand(command) === plainCommand(failed.command) && call.cwd === cwd;
  const retry = later.filter(hasPassed).find(isRetry);
  const passed = retry ?? correctionAmong(later, failed);
  const correction = retry ? undefined : (passed?.command ?? verifier);
  const isMisspelt = correction !== undefined && isMisspellingOf({ command: failed.command, error }, correction);
  if (!passed) return isMisspelt && cwd === root ? { correction, before: [] } : undefined;

  const before = later.slice(0, later.indexOf(passed)).filter((step) => hasActed(step) && !step.onlyChecks);
  // Where an untrusted call may be what fixed it, leaving that call out would teach something false.
  return [passed, ...before].every(isTeachable) ? { correction, passed, before: isMisspelt ? [] : before } : undefined;
}

function lessonOfFailure(failed: Command, run: PassedRun): Derivation | undefined {
  const fix = fixOf(failed, run);
  if (!fix) return undefined;
  const { files, by } = changesIn(fix.before, run.root);
  const commands = fix.before.filter(hasPassed).filter(isShortCommand).slice(-LIMITS.stepsInLesson);
  if (fix.correction === undefined && files.length + commands.length === 0) return undefined;

  const { error = "", tool_name: tool = "" } = failed.call;
  const [line] = run.mayQuote(tool) ? tellingLinesOf(error) : [];
  const failure = {
    command: failed.command,
    signature: signatureOf(failed.command, failed.program, error),
    error: line && cutText(line, LIMITS.errorLength),
    correction: fix.correction,
    steps: [...new Set(commands.map(({ command }) => command))],
  };
  const cited = [failed, ...(fix.passed ? [fix.passed] : []), ...commands, ...by];
  return { teaching: { words: run.words, failure, files }, cites: receiptsOf(cited) };
}

/** What a lesson advises: another command, else the commands to run first, else the files to change. */
function adviceOf({ failure, files }: Teaching): string[] {
  const commands = failure?.correction === undefined ? (failure?.steps ?? []) : [failure.correction];
  return commands.length > 0 ? commands.map(plainCommand) : files;
}

/** Lessons with the same key say the same, whatever prompt led to them. */
export function keyOf(teaching: Teaching): string {
  return sha256(JSON.stringify([plainCommand(teaching.failure?.command ?? ""), adviceOf(teaching)])).slice(0, 32);
}

/** One repair often makes several commands pass, and one command may fail in several ways on the way. */
function repeats(teaching: Teaching, earlier: Teaching): boolean {
  if (teaching.failure?.correction !== undefined) return keyOf(teaching) === keyOf(earlier);
  const told = [...(earlier.failure?.steps ?? []).map(plainCommand), ...earlier.files];
  return adviceOf(teaching).every((part) => told.includes(part));
}

export function derive(run: PassedRun): Derivation[] {
  const failures = run.steps
    .filter(isShortCommand)
    .filter((step) => step.call.status === "failure" && !step.call.cause && isTeachable(step))
    .slice(-LIMITS.failuresInRun);
  const lessons: Derivation[] = [];
  // The first failure is followed by all that the fix took.
  for (const failed of failures) {
    const lesson = lessonOfFailure(failed, run);
    if (lesson && !lessons.some(({ teaching }) => repeats(lesson.teaching, teaching))) lessons.push(lesson);
  }
  return lessons.slice(-LIMITS.lessonsFromRun);
}
