// Whether a command that passed is the corrected form of one that failed, and not merely another command.
import { MISUSE, tellingLinesOf } from "./errors.ts";

const FAILED_CHECKS =
  /\b[1-9]\d* (?:tests? )?(?:fail|error|problem)|assert|^\W*(?:FAIL|not ok)|tests? fail|# fail [1-9]/im;

/** Without what makes no difference to what a command does. */
export function plainCommand(command: string): string {
  return command
    .trim()
    .replace(/\s+/g, " ")
    .replace(/ 2>&1(?= |$)/g, "")
    .replace(/\b(npm|pnpm|yarn) run(?:-script)? (test|start)(?= |$)/g, "$1 $2");
}

/** With a package manager's own scripts spelt as all others are, so that `npm run tests` is one slip from `npm test`. */
function wordsIn(command: string): string[] {
  return plainCommand(command)
    .replace(/\b(npm|pnpm|yarn) (test|start)(?= |$)/g, "$1 run $2")
    .split(" ");
}

/** What keeps a command's exit code from being the line's. */
function masksIn(command: string): number {
  return (command.match(/\|+|;|(?<![&>])&(?![&>])/g) ?? []).length;
}

/** The share of their letters that two words have in common, in any order, so that a slip of the fingers is close. */
function closeness(one: string, other: string): number {
  const rest = other.split("");
  const shared = one.split("").filter((letter) => rest.includes(letter) && rest.splice(rest.indexOf(letter), 1));
  return shared.length / Math.max(one.length, other.length);
}

function isRespelling(one: string, other: string): boolean {
  const [short = "", long = ""] = [one, other].sort((a, b) => a.length - b.length);
  const isShortForm = long.endsWith(`/${short}`) || (short.length > 2 && long.startsWith(short));
  return isShortForm || (Math.max(one.length, other.length) > 2 && closeness(one, other) >= 0.8);
}

export interface Attempt {
  command: string;
  error: string;
}

const complaintsIn = (error: string): string[] => tellingLinesOf(error).filter((line) => MISUSE.test(line));

/** Whether the program did not know a word, and `passed` differs only in spelling. Then nothing else was needed. */
export function isMisspellingOf(failed: Attempt, passed: string): boolean {
  const isSame = plainCommand(failed.command) === plainCommand(passed);
  return !isSame && complaintsIn(failed.error).length > 0 && fitAsCorrection(failed, passed, false) === 1;
}

/**
 * How well `passed` fits as the correction, from 0 for not at all to 1. Each word that it drops must be accounted
 * for: as misspelt, as an option, or as what the error complains of. `isNext`: nothing else was tried in between.
 */
export function fitAsCorrection(failed: Attempt, passed: string, isNext: boolean): number {
  if (masksIn(passed) > masksIn(failed.command)) return 0;
  const complaints = complaintsIn(failed.error);
  // Where checks ran and failed, other arguments pass only by checking something else. Other surroundings may fix it.
  if (complaints.length === 0 && FAILED_CHECKS.test(failed.error) && !passed.endsWith(` ${failed.command}`)) return 0;
  const [before, after] = [wordsIn(failed.command), wordsIn(passed)];
  const dropped = before.filter((word) => !after.includes(word));
  const added = after.filter((word) => !before.includes(word));
  if (added.some((word) => /^(?:--help|-h|--version|--dry-run|help)$/.test(word))) return 0;

  const respelt = dropped.filter((word) => added.some((other) => isRespelling(word, other)));
  const blamed = dropped.filter((word) => complaints.some((line) => line.includes(word)));
  const unexplained = dropped.filter(
    (word) => !respelt.includes(word) && !blamed.includes(word) && !word.startsWith("-"),
  );
  const fit = (before.length - dropped.length + respelt.length) / Math.max(before.length, after.length);

  if (unexplained.length === 0) return fit >= (dropped.length === respelt.length ? 0.2 : 1 / 3) ? fit : 0;
  const isSuggested = added.length > 0 && added.every((word) => failed.error.includes(word));
  return isNext && unexplained.length === 1 && (fit > 0.5 || (fit === 0.5 && isSuggested)) ? fit / 2 : 0;
}
