import { asciiTable } from "../../common/ascii-table.ts";
import { LIMITS } from "./limits.ts";
import { looksOpaque } from "./randomness.ts";
import { BACKSLASH, ESCAPES, type Scan, sticky } from "./scan.ts";
import { lengthBeforeCommand, lengthBeforeSubstitution, surelyOpensString } from "./shell.ts";
import { withWrappedLines } from "./wrapped-lines.ts";

/** A value as it stands in a text. */
export interface Literal {
  start: number;
  end: number;
  /** The text from `start` to `end`, with the escapes of its quoting undone. */
  value: string;
  /** Where the text goes on, after any closing quote. */
  next: number;
}

export const emptyAt = (at: number): Literal => ({ start: at, end: at, value: "", next: at });

const SAME_ESCAPES = "\\1";
const OPENING = sticky`(?:[bfru@$NLE]|~[cs]|<<|r#|u8)?(${ESCAPES})("${SAME_ESCAPES}"${SAME_ESCAPES}"|'''|["'\x60])`;
const TO_QUOTE_OR_LINE_END = /[^"'`\r\n]*/y;
/** What follows the quote that ends a JSON string. */
const JSON_GOES_ON =
  /\s{0,8}(?:[,:](?:\s|\\+n){0,64}(?:\\*"|[[{]|(?:-?[\d.]{1,24}|true|false|null)[,}\]])|(?:\s|\\+n){0,64}[}\]]+(?:[,\s"\\]|$)|$)/y;
/** What lies between two strings, and seems to be one when a closing quote is taken for an opening one. */
const BETWEEN_STRINGS =
  /^[\s,;:)}\]].*(?:[\s,:([{=]|\\n)$|^[,:]$|^\s*([+.])\s*[$A-Za-z_][A-Za-z_.()[\]]*\d?\s*\1\s*$|^\s+[+.].*[+.]\s*$|^[)}\],;]+\s|^\s+[+%|&<>]/;

function backslashesBefore(text: string, at: number, limit: number): number {
  let start = at;
  while (start > limit && text.charCodeAt(start - 1) === BACKSLASH) start--;
  return at - start;
}

/** Each level of nesting doubles the backslashes before a quote and adds one: the level is the count of low 1 bits. */
const levelOf = (backslashes: number): number => 31 - Math.clz32(~backslashes & (backslashes + 1));

function unescaped(raw: string, levels: number): string {
  let value = raw;
  for (let level = 0; level < levels && value.includes("\\"); level++) value = value.replace(/\\(["'\\/])/g, "$1");
  return value;
}

/** The position of the quote that closes a string, or -1 if the line or an enclosing string ends first. */
function findClosing(scan: Scan, start: number, quote: string, level: number): number {
  const { text } = scan;
  for (let at = scan.skip(TO_QUOTE_OR_LINE_END, start); ; at = scan.skip(TO_QUOTE_OR_LINE_END, at + 1)) {
    const character = text[at];
    if (character === undefined || character === "\n" || character === "\r") return -1;
    if (character === quote) {
      const found = quote === '"' ? levelOf(backslashesBefore(text, at, start)) : level;
      if (found <= level) return found === level ? at : -1;
    } else if (character === '"' && scan.has(JSON_GOES_ON, at + 1)) return -1;
  }
}

const MAY_OPEN = asciiTable(/[bfru@$NLE~<\\"'`]/);

export const startsQuoted = (scan: Scan, at: number): boolean =>
  at < scan.text.length && MAY_OPEN[scan.text.charCodeAt(at)] === 1 && scan.has(OPENING, at);

/** Reads a quoted string, up to any command in it that a shell might run. */
export function readQuoted(scan: Scan, at: number): Literal | undefined {
  const [opening, escapes = "", quotes = ""] = scan.match(OPENING, at) ?? [];
  if (opening === undefined) return undefined;
  const quote = quotes.charAt(0);
  const start = at + opening.length;
  const level = levelOf(escapes.length);
  const closing = findClosing(scan, start, quote, level);
  if (closing < 0) {
    // The string goes on in the next line, or the output was cut short.
    const first = readBare(scan, start, false) ?? emptyAt(start);
    const word = withWrappedLines(scan, first, true);
    return word.end > first.end || /^\w/.test(word.value) ? word : undefined;
  }
  const closingEscapes = Math.min(escapes.length, backslashesBefore(scan.text, closing, start));
  const raw = scan.text.slice(start, closing - closingEscapes);
  if (raw.length <= LIMITS.sampledValue ? BETWEEN_STRINGS.test(raw) : /^[\s,;)}\]]/.test(raw)) return undefined;
  let length = lengthBeforeCommand(raw);
  if (quote === "`") length = looksOpaque(raw) && !raw.includes("/") ? length : 0;
  else if (length < raw.length && surelyOpensString(scan, start - 1)) {
    length = quote === "'" ? raw.length : lengthBeforeSubstitution(raw);
  }
  if (length < raw.length) length -= backslashesBefore(raw, length, 0);
  const value = unescaped(raw.slice(0, length), quote === '"' ? level + 1 : 0);
  return { start, end: start + length, value, next: closing + quotes.length };
}

const PLAIN_RUN = /[^\s"'`\\;&|<>(){}[\],\0-\x1f]*/y;
const WORD = sticky`(?:[^\s"'\\\0-\x1f]|\\\\(?![\\nrtu"'])|\\(?![\\nrtubf"'/\s])){0,${LIMITS.punctuatedValue}}`;
const WORD_END = /[\s"'\\]|$/y;
const LINE_END = /[ \t]{0,8}(?:[\r\n]|\\+[nr]|$)|\\*["'](?:[\s,)}\]]|\\+[nr"]|$)|[ \t]{1,8}#/y;
/** The next pair of a query or a connection string, a closing tag, or an expansion. */
const NOT_PASSWORD =
  /[;&,](?:amp;)?[A-Za-z_][\w.[\]-]{0,40}(?:=|:)|<\/|\/>|\]\(|\$[{(]|[<>](?:[a-z./]+|[\w/-]+\.[a-z]{1,4})$|`.*`/;

/** Leaves out the separators that end a word, and the brackets that it closes but never opened. */
function lengthWithoutTrailer(word: string): number {
  let length = word.length;
  for (; length > 0; length--) {
    const last = word.charAt(length - 1);
    const opener = "({[<"[")}]>".indexOf(last)];
    if (opener === undefined ? !";&|,\\".includes(last) : word.includes(opener)) break;
  }
  return length;
}

/**
 * Reads an unquoted value. Punctuation in it is taken for part of a password only where it reads as nothing else:
 * at the end of a line, or in an argument if no shell operator is among it.
 */
export function readWord(scan: Scan, start: number, isArgument: boolean): Literal | undefined {
  const { text } = scan;
  let end = scan.skip(PLAIN_RUN, start);
  const wordEnd = scan.has(WORD_END, end) && text[end] !== "\\" ? end : scan.skip(WORD, start);
  if (wordEnd > end && scan.has(WORD_END, wordEnd)) {
    const word = text.slice(start, wordEnd);
    const next = word.search(NOT_PASSWORD);
    const own = word.slice(0, Math.min(next < 0 ? word.length : next, lengthBeforeCommand(word)));
    const chained = /[;&|<>]/.test(own);
    if (scan.has(LINE_END, wordEnd) || (isArgument && !chained)) {
      end = Math.max(end, start + lengthWithoutTrailer(own));
    }
  }
  if (text[end - 1] === "$" && (text[end] === "(" || text[end] === "{")) end--;
  return end > start ? { start, end, value: text.slice(start, end), next: end } : undefined;
}

/** As `readWord`, but a long word is read only once, however many names it holds. */
export function readBare(scan: Scan, start: number, isArgument: boolean): Literal | undefined {
  if (start < scan.longWordUntil) return undefined;
  const word = readWord(scan, start, isArgument);
  if (word && word.end - start > LIMITS.punctuatedValue) scan.longWordUntil = word.end;
  return word;
}

export function readLiteral(scan: Scan, at: number): Literal | undefined {
  return startsQuoted(scan, at) ? readQuoted(scan, at) : readWord(scan, at, true);
}
