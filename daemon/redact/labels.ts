// A record in which one member says what another holds: `{name: "DB_PASSWORD", value: …}`, a Terraform variable, an
// XML setting, a parameter in a secret store, or the field that a browser tool types into.

import { asciiTable } from "../../common/ascii-table.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { readNumber } from "./collections.ts";
import { LIMITS } from "./limits.ts";
import { readLiteral } from "./literals.ts";
import { lookOf } from "./looks.ts";
import { type SecretName, secretName } from "./names.ts";
import { looksGenerated } from "./randomness.ts";
import { QUOTE, type Rule, type Scan, sticky } from "./scan.ts";
import { isSecret, isSecretData } from "./secret-values.ts";
import { isCode } from "./source-code.ts";

const LABEL_MEMBERS = "name|key|header|id|type|label|element|selector|locator|field|placeholder|variable|path";
const VALUE_KEYS = new Set(
  "value Value ParameterValue StringValue defaultValue currentValue initialValue default Default text".split(" "),
);
const VALUE_MEMBERS = [...VALUE_KEYS].join("|");

const KEY_VAULT = ".vault.azure.net/secrets/";
const SECRET: SecretName = { kind: "secret", confidence: "certain", plain: "secret" };

const LABEL_KEY = new RegExp(`(?:${LABEL_MEMBERS})$`, "i");
/** Words around the name in "Enter your password" and "Password input field". */
const AROUND_NAME = /^(?:enter|type) |(?:[ _-]?(?:field|input|text ?box|box))+\W*$/gi;

/** The class that the labels in an object give to its member `key`. */
export function nameFromLabels(object: JsonObject, key: string): SecretName | null {
  if (!VALUE_KEYS.has(key)) return null;
  let found: SecretName | null = null;
  for (const [member, label] of Object.entries(object)) {
    if (typeof label !== "string" || label.length > LIMITS.record || !LABEL_KEY.test(member)) continue;
    const name = label.includes(KEY_VAULT) ? SECRET : secretName(label.replace(AROUND_NAME, ""));
    if (name?.confidence === "certain") return name;
    found ??= name;
  }
  return found;
}

const TYPED_KEYS = new Set("text value keys input content contents file_text new_string new_str newText".split(" "));
const TELLS_OF_SECRET = /passw|[._]pass\b|secret|token|api.?key|credential|\.key$|changeme/i;

/** A tool may write or type a word that looks like a secret, while another argument tells what it is. */
export function nameFromHints(object: JsonObject, key: string): SecretName | null {
  const text = TYPED_KEYS.has(key) && object[key];
  const word = typeof text === "string" && text.length <= LIMITS.punctuatedValue && text.trimEnd();
  if (!word || /\s/.test(word) || (lookOf(word) ?? "opaque") === "opaque" || /^[\da-f]{40}$/.test(word)) return null;
  const tells = (other: unknown): boolean =>
    typeof other === "string" && other !== text && other.length <= LIMITS.record && TELLS_OF_SECRET.test(other);
  return Object.values(object).some(tells) ? SECRET : null;
}

const IN_LABEL = new RegExp(
  String.raw`(?<=(?:${LABEL_MEMBERS})(?:(?:${QUOTE})? {0,24}(?::|=>?) {0,24}(?:${QUOTE}[^"'\n\\]{0,80}|[\w/.-]{0,80})|(?<=variable) ${QUOTE}))`,
  "iy",
);
/** In YAML, as a template declares a parameter. */
const OPENS_RECORD = /:\r?\n[+-]? /y;
const ENDS_QUOTED_LABEL = asciiTable(/["'\\]/);
const ENDS_LABEL = asciiTable(/[\s"',\\\]]/);
const LABEL_ENDS = sticky`(?:[ _-]?(?:[fF]ield|[iI]nput|[tT]extbox|box)){0,2}\]?(?:${QUOTE}(?: \{)?|(?=[\r\n\\]|, ?(?:${VALUE_MEMBERS})[=:]| [a-z]+=))`;
const VALUE_IS_NEXT = sticky`,? ?(?:${VALUE_MEMBERS})[=:]`;
/** A record ends at a bracket, an empty line, a nested record or the next item of a list. */
const IN_RECORD = String.raw`(?:(?!:\r?(?:\n|\\n)|(?:\n|\\n)(?:[+-]?\r?(?:\n|\\n)|[+-]? {0,40}- \S))[^{}<>]|=>){0,${LIMITS.record}}`;
const RECORD_AFTER = sticky`${IN_RECORD}`;
const RECORD_BEFORE = sticky`(?<=[{<]([^{}<>]{0,${LIMITS.record}}))`;
const VALUE_MEMBER = new RegExp(
  String.raw`(?:(?<![\w.-])|(?<=\\[nt]))(?:${VALUE_MEMBERS})(${QUOTE})?[ \t]{0,40}(?::|=>?)[ \t]{0,40}`,
  "g",
);

function readValueMembers(scan: Scan, name: SecretName, start: number, end: number): void {
  for (const { 0: member, 1: quote = "", index } of scan.text.slice(start, end).matchAll(VALUE_MEMBER)) {
    const at = start + index + member.length;
    if (quote.endsWith('"') && readNumber(scan, at, name, quote) !== undefined) continue;
    const literal = readLiteral(scan, at);
    if (!literal) continue;
    const isBare = literal.next === literal.end;
    if (isBare && (quote !== "" || isCode(scan, start + index, literal, name, /^[A-Z].*=$/.test(member)))) continue;
    const isSecretValue = member.startsWith("text") ? isSecret : isSecretData;
    if (name.vague ? looksGenerated(literal.value) : isSecretValue(literal.value, name)) {
      scan.add(literal.start, literal.end, name.kind, literal.value);
    }
  }
}

function readRecord(scan: Scan, name: SecretName, labelStart: number, labelEnd: number): void {
  readValueMembers(scan, name, labelEnd, scan.skip(RECORD_AFTER, labelEnd));
  const before = scan.match(RECORD_BEFORE, labelStart)?.[1] ?? "";
  readValueMembers(scan, name, labelStart - before.length, labelStart);
}

/** Where a name is the label of a record, masks the record's value. */
export function readLabelledValue(scan: Scan, name: SecretName, nameStart: number, nameEnd: number): void {
  const next = scan.text.charCodeAt(nameEnd);
  if (name.confidence === "certain" && scan.has(OPENS_RECORD, nameEnd)) {
    readValueMembers(scan, name, nameEnd, scan.skip(RECORD_AFTER, OPENS_RECORD.lastIndex));
  }
  if (!(name.vague ? ENDS_QUOTED_LABEL : ENDS_LABEL)[next] || !scan.has(LABEL_ENDS, nameEnd)) return;
  const labelEnd = LABEL_ENDS.lastIndex;
  if (scan.has(VALUE_IS_NEXT, labelEnd) || scan.has(IN_LABEL, nameStart)) readRecord(scan, name, nameStart, labelEnd);
}

/** Azure Key Vault labels a secret by its address. */
export const KEY_VAULT_RULE: Rule = {
  anchors: [KEY_VAULT],
  read(scan, at) {
    readRecord(scan, SECRET, at, at);
    return at;
  },
};
