import { readCollection } from "./collections.ts";
import { percentDecoded } from "./encodings.ts";
import { readAuthorization, readCookies } from "./headers.ts";
import { isSecret, isSecretData, isSecretNumber } from "./judge.ts";
import { LIMITS } from "./limits.ts";
import { type Literal, readBare, readQuoted, startsQuoted } from "./literals.ts";
import { NAME_ANCHORS, type SecretName, secretName } from "./names.ts";
import { COLOUR, type Rule, type Scan, sticky } from "./scan.ts";
import { readSeparator, type Separator } from "./separators.ts";
import { lengthBeforeCommand } from "./shell.ts";
import { isCode, readPhrase } from "./source-code.ts";

/** A secret name, and how it leads to its value. */
interface Assignment extends Separator {
  name: SecretName;
  nameStart: number;
  /** The name as it is written. */
  written: string;
  /** Whether the value is data for sure: it follows a flag, a variable of the environment or a query's key. */
  isArgument: boolean;
}

const IN_NAME = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w-]/.test(String.fromCharCode(code))));
const AFTER_NAME = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[ \t"'\\=:<>,([\]?*]/.test(String.fromCharCode(code))),
);
const ESCAPE_AT_NAME = sticky`(?<=\\)(?:[nrt]|u[\da-fA-F]{4})|(?<=%)[\dA-F]{2}|(?<=\[)[\d;]{0,20}m(?<=${COLOUR})`;
const IN_MASK = /(?<=\[REDACTED:)/y;
const IN_QUERY = /(?<=[?&]|&amp;|[\w=];|\[)/y;
const IN_PATH = /(?<=[\w.]\/)/y;
const IN_CONDITION = /(?<=\? ?(?:[\w$]{1,40}\.){0,4}["']?)/y;
const ENVIRONMENT_NAME = /^[A-Z][A-Z\d_]*$/;
const JSON_NUMBER = /-?\d{1,400}(?:\.\d{1,400})?(?:[eE][+-]?\d{1,4})?(?=\s|\\+[nr]|[,}\]]|$)/y;
const ELEMENT_TEXT =
  /(?:<!\[CDATA\[)?([^<>"\s\\;|](?:[^<>"\r\n\\]{0,4094}[^<>"\s\\])?)(?=(?:\s|\\n){0,80}<\/|>(?<=\]\]>))/y;
/** Where a space alone sets a password: netrc, SQL, a Dockerfile, `redis.conf` and `… config set`. */
const SETS_BY_BLANK =
  /(?<=\b(?:login|machine)[ \t]{1,8}\S{1,80}(?:\s|\\n){1,16})password|(?<=\b(?:ENV|setenv|setx|config(?:ure)? set(?: -\S{1,9})?) \S{0,40})|requirepass|masterauth|PASSWORD \\*'|(?<=\b(?:with|encrypted|login) )password \\*'/y;

function readAssignment(scan: Scan, at: number, nameEnd: number): Assignment | undefined {
  const { text } = scan;
  let nameStart = at;
  while (nameStart > 0 && at - nameStart < LIMITS.name && IN_NAME[text.charCodeAt(nameStart - 1)]) nameStart--;
  if (nameStart < at) nameStart = Math.min(at, scan.skip(ESCAPE_AT_NAME, nameStart));
  // `API key: …` and `api.key=…` are one name.
  if (nameEnd - nameStart === 3) nameStart -= scan.match(KEY_QUALIFIER, nameStart)?.[1]?.length ?? 0;
  const written = text.slice(nameStart, nameEnd);
  const name = secretName(written);
  if (!name || (name.confidence === "possible" && !scan.has(LONG_WORD_FOLLOWS, nameEnd))) return undefined;
  const separator = readSeparator(scan, nameEnd);
  if (!separator || scan.has(IN_MASK, nameStart)) return undefined;
  const isArgument =
    written.startsWith("-") ||
    (separator.joint === "tight" && (ENVIRONMENT_NAME.test(written) || scan.has(IN_QUERY, nameStart)));
  return {
    joint: separator.joint,
    nameQuote: separator.nameQuote,
    valueAt: separator.valueAt,
    name,
    nameStart,
    written,
    isArgument,
  };
}

const KEY_QUALIFIER = /(?<=((?:api|access|secret|private|license|encryption|signing)[ .]))/iy;
const LONG_WORD_FOLLOWS = /[\\"' \t:=,]{1,40}[\w+/=%.~:-]{16}/y;

/** A bare `key` or `signature` is an id or a digest, except in a query or the environment. */
function isTooVague({ name, written, joint, isArgument }: Assignment): boolean {
  if (name.confidence !== "possible") return false;
  if (name.kind === "signature") return joint !== "tight";
  return /^(?:key|salt|tokens)$/.test(name.plain) ? !isArgument : /[a-z]Key$/.test(written) && joint === "blank";
}

function holdsSecret(scan: Scan, assignment: Assignment, literal: Literal, quoted: boolean): boolean {
  const { name, joint, nameStart, written, isArgument } = assignment;
  const { value } = literal;
  const doubted = name.confidence === "certain" ? "likely" : name.confidence;
  if (joint === "hint") return isSecret(value, name, doubted);
  if (joint === "blank") {
    if (/^-{1,2}[a-z]/i.test(value) || scan.has(IN_PATH, nameStart)) return false;
    if (written.startsWith("-")) return isSecretData(value, name) && !PROSE_AFTER_FLAG.test(value);
    if (scan.has(SETS_BY_BLANK, nameStart)) return isSecretData(value, name);
    return isSecret(value, name, name.kind === "password" ? doubted : "possible") && (quoted || isLoneWord(value));
  }
  if (joint === "colon" && !isSecret(value, name, doubted)) {
    if (scan.has(IN_CONDITION, nameStart) || scan.has(IN_PATH, nameStart)) return false;
  }
  if (!quoted && joint !== "data" && joint !== "block" && isCode(scan, nameStart, literal, isArgument)) return false;
  return isArgument || ENVIRONMENT_NAME.test(written) ? isSecretData(value, name) : isSecret(value, name);
}

const PROSE_AFTER_FLAG =
  /^(?:flag|option|argument|parameter|value|and|or|to|is|in|if|for|with|the|an?|was|when|on|[A-Z]+|[A-Z][a-z]{1,9})[.:]?$|^[[<]/;
const isLoneWord = (value: string): boolean =>
  !/[()=]|^\W|\.[a-z]{2}|^\d+-|^[A-Za-z]+[-.]?\d$(?<![a-z]{5}\d)/.test(value);

/** Masks the value, and returns where it ends; or returns nothing if it is no secret. */
function maskValue(scan: Scan, assignment: Assignment): number | undefined {
  const { name, joint, nameQuote, valueAt, isArgument } = assignment;
  if (joint === "markup") {
    const [whole = "", content = ""] = scan.match(ELEMENT_TEXT, valueAt) ?? [];
    const value = content.replace(/\]\]$/, "");
    const start = valueAt + whole.length - content.length;
    if (lengthBeforeCommand(value.replace(/&\w+;/g, "")) < value.replace(/&\w+;/g, "").length) return undefined;
    if (!isSecret(value, name)) return undefined;
    scan.add(start, start + value.length, name.kind);
    return start + value.length;
  }
  if (name.kind === "cookie" && joint !== "hint") return readCookies(scan, valueAt);
  const schemeEnd = readAuthorization(scan, valueAt, name);
  if (schemeEnd !== undefined) return schemeEnd;
  const quoted = startsQuoted(scan, valueAt);
  if (!quoted && joint !== "blank") {
    const collectionEnd = readCollection(scan, valueAt, name, nameQuote);
    if (collectionEnd !== undefined) return collectionEnd;
  }
  const inJson = nameQuote.endsWith('"') && (joint === "colon" || joint === "data");
  if (inJson && scan.has(JSON_NUMBER, valueAt)) {
    const value = scan.text.slice(valueAt, JSON_NUMBER.lastIndex);
    if (!isSecretNumber(value, name)) return undefined;
    scan.spans.push({ start: valueAt, end: valueAt + value.length, kind: name.kind, value, quote: nameQuote });
    return valueAt + value.length;
  }
  // After a quoted name, JSON has no bare word but `true`, `false` and `null`.
  if (!quoted && nameQuote !== "" && (joint === "blank" || scan.has(/[[{]|(?:true|false|null)\b/y, valueAt)))
    return undefined;
  const phrase =
    quoted || joint === "tight" || joint === "blank" ? undefined : readPhrase(scan, assignment.nameStart, valueAt);
  const literal = phrase ?? (quoted ? readQuoted(scan, valueAt) : readBare(scan, valueAt, isArgument));
  if (!literal || !holdsSecret(scan, assignment, literal, quoted || phrase !== undefined)) return undefined;
  const inQuery = !quoted && scan.has(IN_QUERY, assignment.nameStart);
  scan.add(literal.start, literal.end, name.kind, inQuery ? percentDecoded(literal.value) : literal.value);
  return literal.end;
}

/** Finds values by the name before them: settings, flags, headers, queries, markup and literals in source code. */
export const ASSIGNMENT_RULE: Rule = {
  anchors: NAME_ANCHORS,
  read(scan, at) {
    const { text } = scan;
    const limit = Math.min(text.length, at + LIMITS.name);
    let nameEnd = at;
    while (nameEnd < limit && IN_NAME[text.charCodeAt(nameEnd)]) nameEnd++;
    if (nameEnd === limit) return Math.max(at, limit - LIMITS.name / 2);
    if (!AFTER_NAME[text.charCodeAt(nameEnd)]) return nameEnd;
    const assignment = readAssignment(scan, at, nameEnd);
    return (assignment && !isTooVague(assignment) ? maskValue(scan, assignment) : undefined) ?? nameEnd;
  },
};
