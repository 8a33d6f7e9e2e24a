import { asciiTable } from "../../common/ascii-table.ts";
import { LIMITS } from "./limits.ts";
import { startsQuoted } from "./literals.ts";
import { PASSWORD, type SecretName, secretName, TOLD_KEY } from "./names.ts";
import { COLOUR, type Scan, sticky } from "./scan.ts";
import { readSeparator, type Separator } from "./separators.ts";

/** A secret name in a text. */
export interface Mention {
  name: SecretName;
  nameStart: number;
  nameEnd: number;
  /** The name as it is written. */
  written: string;
}

/** A secret name, and how it leads to its value. */
export interface Assignment extends Mention, Separator {
  inQuery: boolean;
  /** Whether the value is data for sure: it follows a flag, a variable of the environment or a query's key. */
  isArgument: boolean;
}

const IN_NAME = asciiTable(/[\w-]/);
const BEFORE_QUALIFIED = asciiTable(/[ .]/);
const BEFORE_ESCAPE = asciiTable(/[\\%[]/);
const ESCAPE_AT_NAME = sticky`(?<=\\)(?:[nrt]|u[\da-fA-F]{4})|(?<=%)[\dA-F]{2}|(?<=\[)[\d;]{0,20}m(?<=${COLOUR})`;
/** `API key: …` and `api.key=…` are one name. */
const QUALIFIED =
  /(?=key|phrase)(?<=((?:api|access|secret|private|license|encryption|signing|master|unseal|recovery|seed|public|publishable|cache|primary|foreign|partition|sort|object|host|idempotency)[ .]))/iy;
const LONG_WORD_FOLLOWS = /[\\"' \t:=,\]]{1,40}(?:[\w+/=%.~:-]{16}|(?<=["'])[^\s"']{40})/y;
const PASS_AFTER_USER =
  /(?<=\buser(?:name)?"? ?[:= ] ?\S{1,64}[\s,+-]{1,40}"?|\$|\b(?:sudo|db|wifi|ssh|root|admin|smtp|ftp) )/y;
const SOMEONES_KEY = /(?<=\b(?:my|your|our|real|new|old|correct|wrong|invalid|consumer|test|prod) )/iy;
const IN_MASK_OR_ARN = /(?<=\[REDACTED:|:\d{12}:)/y;
/** The `-` of a line that a diff removes, which would make a name read as a flag. */
const DIFF_MARKER = /(?<=^|\n|\\n)-(?=\w)/y;
const IN_QUERY = /(?<=[?&](?:[a-z]{1,12}\.)?|&amp;|[\w=];|\[)/y;

export const ENVIRONMENT_NAME = /^[A-Z][A-Z\d_]*$/;

/** The end of the name that holds this position, or of as much as a name may have. */
export function endOfName(text: string, at: number): number {
  const limit = Math.min(text.length, at + LIMITS.name);
  let end = at;
  while (end < limit && IN_NAME[text.charCodeAt(end)]) end++;
  return end;
}

function startOfName(scan: Scan, at: number, end: number): number {
  const limit = Math.max(0, at - LIMITS.name);
  let start = at;
  while (start > limit && IN_NAME[scan.text.charCodeAt(start - 1)]) start--;
  if (start < at && BEFORE_ESCAPE[scan.text.charCodeAt(start - 1)])
    start = Math.min(at, scan.skip(ESCAPE_AT_NAME, start));
  if (scan.text[start] === "-") start = scan.skip(DIFF_MARKER, start);
  const mayBeQualified =
    start === at &&
    start > 1 &&
    end - start <= "phrase".length &&
    BEFORE_QUALIFIED[scan.text.charCodeAt(start - 1)] &&
    IN_NAME[scan.text.charCodeAt(start - 2)];
  return mayBeQualified ? start - (scan.match(QUALIFIED, start)?.[1]?.length ?? 0) : start;
}

/** Whether a name stands in a sentence, after a word and a space. */
export const followsWord = (text: string, at: number): boolean =>
  at > 1 && text[at - 1] === " " && IN_NAME[text.charCodeAt(at - 2)] === 1;

/** `pass` and `key` mean little alone, and more after certain words. */
function nameInContext(scan: Scan, written: string, start: number): SecretName | null {
  if (written === "pass" && scan.text[start + written.length] !== "\n" && scan.has(PASS_AFTER_USER, start))
    return PASSWORD;
  if (written === "key" && followsWord(scan.text, start) && scan.has(SOMEONES_KEY, start)) return TOLD_KEY;
  return secretName(written);
}

export function readMention(scan: Scan, at: number, nameEnd: number): Mention | undefined {
  const nameStart = startOfName(scan, at, nameEnd);
  const written = scan.text.slice(nameStart, nameEnd);
  const name = nameInContext(scan, written, nameStart);
  if (!name || (scan.text[nameStart - 1] === ":" && scan.has(IN_MASK_OR_ARN, nameStart))) return undefined;
  return { name, nameStart, nameEnd, written };
}

export function readAssignment(scan: Scan, { name, nameStart, nameEnd, written }: Mention): Assignment | undefined {
  if (name.confidence === "possible" && !scan.has(LONG_WORD_FOLLOWS, nameEnd)) return undefined;
  const separator = readSeparator(scan, nameEnd);
  if (!separator) return undefined;
  const { form, nameQuote, valueAt } = separator;
  const inQuery = form === "tight" && scan.has(IN_QUERY, nameStart);
  const isArgument = inQuery || written.startsWith("-") || (form === "tight" && ENVIRONMENT_NAME.test(written));
  if (
    name.vague &&
    !(name.kind === "signature"
      ? form === "tight"
      : isArgument || ((form === "spaced" || form === "tight" || form === "literal") && startsQuoted(scan, valueAt)))
  )
    return undefined;
  return { form, nameQuote, valueAt, name, nameStart, nameEnd, written, inQuery, isArgument };
}
