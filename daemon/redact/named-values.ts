import { isAssignedSecret } from "./assigned-secret.ts";
import { type Assignment, endOfName, readAssignment } from "./assignment.ts";
import { readCollection, readNumber } from "./collections.ts";
import { percentDecoded } from "./encodings.ts";
import { readAuthorization, readCookies } from "./headers.ts";
import { LIMITS } from "./limits.ts";
import { readBare, readQuoted, startsQuoted } from "./literals.ts";
import { isVague, NAME_ANCHORS, secretName } from "./names.ts";
import { QUOTE, type Rule, type Scan, sticky } from "./scan.ts";
import { isSecret, isSecretData } from "./secret-values.ts";
import { lengthBeforeCommand } from "./shell.ts";
import { readPhrase } from "./source-code.ts";
import { withWrappedLines } from "./wrapped-lines.ts";

const ELEMENT_TEXT =
  /(?:<!\[CDATA\[)?([^<>"\s\\;|](?:[^<>"\r\n\\]{0,4094}?[^<>"\s\\])??)(?=(?:\s|\\n){0,80}<\/|\]\]>)/y;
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
  return end;
}

function readUnquoted(scan: Scan, assignment: Assignment): number | undefined {
  const { name, form, nameQuote, valueAt } = assignment;
  if (form === "blank") return nameQuote === "" ? readText(scan, assignment, false) : undefined;
  if (readCollection(scan, valueAt, name, nameQuote)) return undefined;
  if (nameQuote !== "" && scan.has(OTHER_JSON, valueAt)) return undefined;
  const inJson = nameQuote.endsWith('"') && (form === "colon" || form === "data");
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

const VALUE_BEFORE_NAME = sticky`(?=${QUOTE}\s{0,40}\})(?<=([vV]alue${QUOTE}: ?)(${QUOTE}[^"'\n]{1,256}${QUOTE},(?:\s|\\+n){0,40}${QUOTE}(?:[nN]ame|[kK]ey)${QUOTE}: ?${QUOTE})([\w-]{1,64}))`;

/** `{"value": "…", "name": "DB_PASSWORD"}` */
function readValueBeforeName(scan: Scan, nameEnd: number): void {
  const next = scan.text[nameEnd];
  if (next !== '"' && next !== "'" && next !== "\\") return;
  const [, , between = "", written = ""] = scan.match(VALUE_BEFORE_NAME, nameEnd) ?? [];
  const name = written === "" ? null : secretName(written);
  const literal = name && !isVague(name) && readQuoted(scan, nameEnd - written.length - between.length);
  if (literal && isSecretData(literal.value, name)) scan.add(literal.start, literal.end, name.kind, literal.value);
}

/** Finds values by the name before them: settings, flags, headers, queries, markup and literals in source code. */
export const NAMED_VALUE_RULE: Rule = {
  anchors: NAME_ANCHORS,
  read(scan, at) {
    const nameEnd = endOfName(scan.text, at);
    // In a long word only an anchor near the end can be the last word of a name.
    if (nameEnd - at === LIMITS.name) return at + LIMITS.name / 2;
    readValueBeforeName(scan, nameEnd);
    const assignment = readAssignment(scan, at, nameEnd);
    return (assignment && readValue(scan, assignment)) ?? nameEnd;
  },
};
