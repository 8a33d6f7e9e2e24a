import { PASSWORD_ARGUMENTS, type PasswordArgument } from "./command-table.ts";
import { LIMITS } from "./limits.ts";
import { type Literal, readLiteral, readQuoted } from "./literals.ts";
import { MASK_OPENING } from "./mask.ts";
import { PASSWORD } from "./names.ts";
import { type Rule, type Scan, sticky, WORD_START } from "./scan.ts";
import { isSecret } from "./secret-values.ts";

const ROWS_BY_PROGRAM = new Map<string, PasswordArgument[]>();
for (const row of PASSWORD_ARGUMENTS) {
  for (const program of row.programs.split(" ")) {
    ROWS_BY_PROGRAM.set(program, [...(ROWS_BY_PROGRAM.get(program) ?? []), row]);
  }
}

const PORT_MAPPING = /^[\d.:]+:\d+(?:\/[a-z]+)?$/;
const RUN_BY_OTHERS = /^(?:ssh|scp|sftp|rsync)$/;
const ASSIGNMENT = /^(?:--from-literal=)?\w[\w.-]*=(?=[^=])/;

/** The index of an argument, and the offset in it at which a password starts. */
type Offsets = Map<number, number>;

/** A user that is masked already has a colon in its mask. */
const endOfMask = (word: string): number => (word.includes(MASK_OPENING) ? word.indexOf("]") : 0);

function addFlagValues(words: readonly string[], from: number, row: PasswordArgument, found: Offsets): void {
  for (let index = from; index < words.length; index++) {
    if (row.once && RUN_BY_OTHERS.test(words[index] ?? "")) return;
    const flag = row.flag?.exec(words[index] ?? "")?.[0];
    if (flag === undefined) continue;
    const isApart = flag === words[index];
    if (isApart && (row.joined || words[index + 1]?.startsWith("-"))) continue;
    if (isApart) index++;
    const word = words[index] ?? "";
    const start = isApart ? 0 : flag.length;
    const offset = row.userEndsAt
      ? word.indexOf(row.userEndsAt, Math.max(start, endOfMask(word))) + 1 || word.length
      : start;
    if (isSecret(word.slice(offset), PASSWORD) && !PORT_MAPPING.test(word.slice(start))) found.set(index, offset);
    if (row.once) return;
  }
}

/** An operand could be a name as well, so a plain word is not enough. The first one always is a name. */
function addOperands(words: readonly string[], from: number, found: Offsets): void {
  const isOperand = (index: number): boolean =>
    words[index] !== "" && !words[index]?.startsWith("-") && !words[index - 1]?.startsWith("-");
  const last = words.findLastIndex((_, index) => index > from && isOperand(index));
  for (let index = from; index < words.length; index++) {
    const word = words[index] ?? "";
    const offset = ASSIGNMENT.exec(word)?.[0].length ?? (index === last ? 0 : word.length);
    if (isSecret(word.slice(offset), PASSWORD, "likely")) found.set(index, offset);
  }
}

/** Finds the passwords among a command's words. Any word may be a program, since one command may run another. */
export function findPasswordArguments(words: readonly string[]): Offsets {
  const found: Offsets = new Map();
  const applied = new Set<PasswordArgument>();
  for (const [at, word] of words.entries()) {
    if (word.length > LIMITS.name || found.has(at)) continue;
    for (const row of ROWS_BY_PROGRAM.get(word.slice(word.lastIndexOf("/") + 1)) ?? []) {
      if (applied.has(row)) continue;
      applied.add(row);
      const { after, having } = row;
      const start = after ? words.findIndex((later, index) => index > at && after.test(later)) : at;
      if (start < 0 || (having && !words.some((other) => having.test(other)))) continue;
      addFlagValues(words, start + 1, row, found);
      if (row.operands) addOperands(words, start + 1, found);
    }
  }
  return found;
}

const PROGRAM = /[a-z\d][a-z\d_-]{1,20}(?=[ \t]|\\{0,7}["'],)/y;
const BETWEEN_ARGUMENTS = sticky`(?:[ \t,]|(?:\\{1,24}(?:\r?\n|(?<=\\\\)n)|(?<=,)\r?\n)(?:[+-] )?){1,80}`;
const CLOSING_QUOTE = /\\{0,7}["'](?=,)/y;
/** A list of strings with no flag in it is a list of names, not a command. */
const FLAG_IN_LIST = /[^\])]{0,256}?["']-/y;
const JOINED_QUOTE = /\\{0,7}["'][^\s,}\]]/y;
const WRAPS_COMMAND = / -[a-zA-Z-]/;
const EXPANSION = /\$\{\w{1,80}\}|\$\([^()\n]{0,256}\)|[^\s;&|"'\\]{1,256}/y;

/** In `-p'…'` and `admin:'…'`, the literal is the quoted part and the prefix what stands before it. */
interface Argument {
  prefix: string;
  literal: Literal | undefined;
}

function readArgument(scan: Scan, at: number): Argument {
  const literal = readLiteral(scan, at);
  const isPrefix = literal && scan.has(JOINED_QUOTE, literal.next) && /^-\w$|[:%=]$/.test(literal.value);
  const quoted = isPrefix && readQuoted(scan, literal.next);
  return quoted ? { prefix: literal.value, literal: quoted } : { prefix: "", literal };
}

/** Reads a command to its end, or to an argument that is a command itself. */
function readArguments(scan: Scan, from: number): { list: Argument[]; end: number } {
  const list: Argument[] = [];
  let end = from;
  for (let at = scan.skip(BETWEEN_ARGUMENTS, from); at > end; at = scan.skip(BETWEEN_ARGUMENTS, end)) {
    const argument = readArgument(scan, at);
    list.push(argument);
    const { literal } = argument;
    if (literal && literal.next > literal.end && WRAPS_COMMAND.test(literal.value)) return { list, end: literal.start };
    const next = literal?.next ?? at;
    end = scan.skip(EXPANSION, next);
    if (/[(`]/.test(scan.text.slice(next, end)) && scan.text[end - 1] !== ")") return { list, end: at };
  }
  return { list, end };
}

function addPassword(scan: Scan, { prefix, literal }: Argument, offsetInWord: number): void {
  if (!literal) return;
  const { start, end, value } = literal;
  const offset = Math.max(0, offsetInWord - prefix.length);
  // The offset counts unescaped characters, so it holds only if nothing before it was escaped.
  const at = scan.text.startsWith(value.slice(0, offset), start) ? start + offset : start;
  scan.add(at, end, PASSWORD.kind, value.slice(offset));
}

export const COMMAND_RULE: Rule = {
  // A space sets apart the names that are too short, or that start many other words.
  anchors: [...ROWS_BY_PROGRAM.keys()].map((name) => (name.length < 3 || /^http|^AUTH/.test(name) ? `${name} ` : name)),
  read(scan, at) {
    const programEnd = scan.skip(PROGRAM, at);
    const program = scan.text.slice(at, programEnd);
    if (!ROWS_BY_PROGRAM.has(program) || !scan.has(WORD_START, at)) return at;
    const from = scan.skip(CLOSING_QUOTE, programEnd);
    if (from > programEnd && !scan.has(FLAG_IN_LIST, from)) return at;
    const { list, end } = readArguments(scan, from);
    const words = list.map(({ prefix, literal }) => prefix + (literal?.value ?? ""));
    for (const [index, offset] of findPasswordArguments([program, ...words])) {
      const argument = list[index - 1];
      if (argument) addPassword(scan, argument, offset);
    }
    return end;
  },
};
