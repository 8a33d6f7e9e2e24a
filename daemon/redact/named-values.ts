import { asciiTable } from "../../common/ascii-table.ts";
import { isAssignedSecret } from "./assigned-secret.ts";
import {
  type Assignment,
  ENVIRONMENT_NAME,
  endOfName,
  followsWord,
  type Mention,
  readAssignment,
  readMention,
} from "./assignment.ts";
import { readCollection, readNumber } from "./collections.ts";
import { percentDecoded } from "./encodings.ts";
import { readAuthorization, readCookies } from "./headers.ts";
import { readLabelledValue } from "./labels.ts";
import { LIMITS } from "./limits.ts";
import { readBare, readQuoted, startsQuoted } from "./literals.ts";
import { readLongWords } from "./long-words.ts";
import { NAME_ANCHORS, type SecretName } from "./names.ts";
import { readNearby } from "./nearby.ts";
import { type Rule, type Scan } from "./scan.ts";
import { isSecret } from "./secret-values.ts";
import { lengthBeforeCommand } from "./shell.ts";
import { readPhrase } from "./source-code.ts";
import { readColumn } from "./tables.ts";
import { withWrappedLines } from "./wrapped-lines.ts";

const ELEMENT_TEXT =
  /(?:<!\[CDATA\[)?([^<>"\s\\;|](?:[^<>"\r\n\\]{0,4094}?[^<>"\s\\])??)(?=(?:\s|\\n){0,80}<\/|\]\]>)/y;
/** From an old value to a new one, as a plan of changes shows them. */
const ARROW = / (?:[-=]>|→) /y;
const OTHER_JSON = /[[{]|(?:true|false|null)\b/y;

// Each reader masks a value and returns where the search for names goes on, or returns nothing.

function readElementText(scan: Scan, { name, valueAt }: Assignment): number | undefined {
  const [whole = "", value = ""] = scan.match(ELEMENT_TEXT, valueAt) ?? [];
  const withoutEntities = value.replace(/&(?:amp|lt|gt|quot|apos);/g, "");
  if (lengthBeforeCommand(withoutEntities) < withoutEntities.length || !isSecret(value, name)) return undefined;
  const end = valueAt + whole.length;
  scan.add(end - value.length, end, name.kind);
  return end;
}

function readText(scan: Scan, assignment: Assignment, quoted: boolean): number | undefined {
  const { name, form, nameStart, valueAt, inQuery, isArgument } = assignment;
  const phrase = quoted || form === "tight" || form === "blank" ? undefined : readPhrase(scan, nameStart, valueAt);
  const literal = phrase ?? (quoted ? readQuoted(scan, valueAt) : readBare(scan, valueAt, isArgument));
  if (!literal || !isAssignedSecret(scan, assignment, literal, quoted || phrase !== undefined)) return undefined;
  const { start, end, value } = quoted ? literal : withWrappedLines(scan, literal, false);
  scan.add(start, end, name.kind, inQuery ? percentDecoded(value) : value);
  const replacement = quoted && scan.has(ARROW, literal.next) && readQuoted(scan, ARROW.lastIndex);
  if (replacement && isSecret(replacement.value, name)) scan.add(replacement.start, replacement.end, name.kind);
  return quoted ? end : readRestOfList(scan, end, name);
}

const NEXT_ITEM = /,( ?[\w+/.~-]{16,4096}={0,2})(?=[\s,"'\\]|$)/y;

/** `APP_KEYS=…,…` */
function readRestOfList(scan: Scan, from: number, name: SecretName): number {
  let end = from;
  while (scan.text[end] === ",") {
    const item = scan.match(NEXT_ITEM, end)?.[1]?.trimStart();
    if (!item || !isSecret(item, name, "possible")) break;
    end = NEXT_ITEM.lastIndex;
    scan.add(end - item.length, end, name.kind);
  }
  return end;
}

function readUnquoted(scan: Scan, assignment: Assignment): number | undefined {
  const { name, form, nameQuote, valueAt } = assignment;
  if (form === "blank") return nameQuote === "" ? readText(scan, assignment, false) : undefined;
  if (readCollection(scan, valueAt, name, nameQuote)) return undefined;
  if (nameQuote !== "" && scan.has(OTHER_JSON, valueAt)) return undefined;
  const inJson = nameQuote.endsWith('"') && form === "colon";
  return (inJson ? readNumber(scan, valueAt, name, nameQuote) : undefined) ?? readText(scan, assignment, false);
}

function readValue(scan: Scan, assignment: Assignment): number | undefined {
  const { name, form, valueAt, isArgument } = assignment;
  if (form === "markup") return readElementText(scan, assignment);
  if (name.kind === "cookie") return readCookies(scan, valueAt, form !== "blank" || isArgument);
  return (
    readAuthorization(scan, valueAt, name) ??
    (startsQuoted(scan, valueAt) ? readText(scan, assignment, true) : readUnquoted(scan, assignment))
  );
}

const AFTER_NAME = asciiTable(/[\s"'`\\=:<>,()[\]?*|.]/);

/** Regex source: a name in code that is made of whole words. */
const IDENTIFIER = "[a-z]{2,11}(?:_[a-z]{1,11}|[A-Z][a-z]{2,11}){0,4}";

/** What follows most uses of `key` and `token`, none of which is a value. One pattern rules them all out. */
const NO_VALUE_FOLLOWS = new RegExp(
  [
    /\)(?! ?[|?o=!vV])/,
    /\((?![bfru@]?[\\"'`])/,
    /, (?!value|default)[a-z]/,
    / [a-z]{1,9}[ .,](?![=|"'\\\w]{0,4}["'=])/,
    new RegExp(`(?: = |: [A-Z]?)${IDENTIFIER}(?:\\.${IDENTIFIER}){0,3}[(<[,;)]`),
  ]
    .map(({ source }) => source)
    .join("|"),
  "y",
);

/** A list of secrets that shows only their digests. */
const BEFORE_DIGEST = /[ \t]{2,80}[\da-f]{16}\s(?<=DIGEST[^$]{1,1024})/y;
const ENDS_ARGUMENT = asciiTable(/[,)\]>]/);

function readAfterName(scan: Scan, mention: Mention): number | undefined {
  const { name, nameStart, nameEnd, written } = mention;
  if (scan.text[nameEnd + 1] === " " && scan.has(BEFORE_DIGEST, nameEnd)) return undefined;
  const isCertain = name.confidence === "certain";
  // `return key` and Python's `pass` end many lines.
  if (scan.text[nameEnd] === "\n" && (name.vague || (written === "pass" && scan.text[nameStart - 2] === " ")))
    return undefined;
  if (isCertain || written.startsWith("-") || !scan.has(NO_VALUE_FOLLOWS, nameEnd) || ENVIRONMENT_NAME.test(written)) {
    const assignment = readAssignment(scan, mention);
    const valueEnd = assignment && readValue(scan, assignment);
    if (valueEnd !== undefined) return valueEnd;
    readLabelledValue(scan, name, nameStart, nameEnd);
    if (name.confidence !== "possible") readColumn(scan, name, nameStart, nameEnd);
  }
  if (!isCertain && ENDS_ARGUMENT[scan.text.charCodeAt(nameEnd)] && !followsWord(scan.text, nameStart))
    return undefined;
  const isInSentence = !name.vague && scan.text[nameEnd] === " " && scan.text[nameEnd + 1] !== "=";
  const from = isCertain || isInSentence ? nameStart - LIMITS.lookBehind : nameEnd;
  const isTokenNear = readLongWords(scan, name, from, nameEnd);
  if (isCertain || isTokenNear || (isInSentence && scan.text.startsWith(" is ", nameEnd)))
    readNearby(scan, name, nameEnd);
  return undefined;
}

/** Finds values by the name before them: settings, flags, headers, queries, markup and literals in source code. */
export const NAMED_VALUE_RULE: Rule = {
  anchors: NAME_ANCHORS,
  read(scan, at) {
    const nameEnd = endOfName(scan.text, at);
    // In a long word only an anchor near the end can be the last word of a name.
    if (nameEnd - at === LIMITS.name) return at + LIMITS.name / 2;
    const isMemberOrFile = scan.text[nameEnd] === "." && scan.text[nameEnd + 1] !== ".";
    if (!AFTER_NAME[scan.text.charCodeAt(nameEnd)] || isMemberOrFile) return nameEnd;
    const mention = readMention(scan, at, nameEnd);
    if (!mention) return nameEnd;
    return readAfterName(scan, mention) ?? nameEnd;
  },
};
