import type { Scan } from "./scan.ts";

/** `$(…)`, `<(…)` or backticks around something that could be a program. */
const SUBSTITUTION =
  /[$<>]\((?=[\s(]{0,8}(?:[a-z]{2}|[./~<$"'\\:]|[A-Z_]{1,40}=)|[^\s()]{0,80}\s)|`(?=\s{0,8}[a-z./~$][^`]{1,256}`|[^\s`]{0,80}\s)/;
/** An operator, then a program with arguments, a program's plain name or path, or a way to write one with no space. */
const CHAINED =
  /[;&|](?=\s|[^\s;&|]{1,80}\s|\(?(?:[a-z]{2}[a-z_.-]{0,40}\d?(?:$|[;&|<>)])|\$[A-Z_]{2,40}$|[.~]{0,2}\/[a-z]|\{[a-z]{2,40},|[^\s;&|]{0,80}\$\{?IFS))|[<>](?=\s|[.~]{0,2}\/[a-z.]{2})/;

function firstOf(pattern: RegExp, value: string): number {
  const index = value.search(pattern);
  return index < 0 ? value.length : index;
}

/** How much of a value comes before a command substitution. */
export const lengthBeforeSubstitution = (value: string): number => firstOf(SUBSTITUTION, value);

/** How much of a value comes before anything that a shell would run, were the value not quoted. */
export function lengthBeforeCommand(value: string): number {
  if (!/[;&|<>$`]/.test(value)) return value.length;
  return Math.min(firstOf(SUBSTITUTION, value), firstOf(CHAINED, value));
}

const PAIRED = /[^"'\\]+|\\[^]|'[^'\n]*'|"[^"\\\n]*(?:\\.[^"\\\n]*){0,256}"/y;

/**
 * Whether the quote at this position surely opens a string for a shell. After a quote that is left open on its line
 * nothing is sure: a comment or a here-document may have turned the inside of later strings out.
 */
export function surelyOpensString(scan: Scan, quoteAt: number): boolean {
  while (!scan.unpaired && scan.pairedUntil < quoteAt) {
    const end = scan.skip(PAIRED, scan.pairedUntil);
    scan.unpaired = end === scan.pairedUntil;
    scan.pairedUntil = end;
  }
  return scan.pairedUntil === quoteAt;
}
