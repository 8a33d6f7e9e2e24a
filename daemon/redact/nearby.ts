// A secret that a name announces but is not assigned to: in a sentence, in a call, or on the lines below.
import { LIMITS } from "./limits.ts";
import { type Literal, readQuoted, readWord, startsQuoted } from "./literals.ts";
import { isDescriptive, type SecretName, TOLD_KEY } from "./names.ts";
import { isAboutOther, isSecretWord, isToldPassword } from "./nearby-values.ts";
import { looksRandom } from "./randomness.ts";
import { LINE_BREAK, type Rule, type Scan, sticky } from "./scan.ts";

/** What the clause says, up to the end of its line or statement, or to a secret that is masked already. */
const CLAUSE = sticky`(?:[^\r\n\\;[]|\\(?![nr])|\[(?!REDACTED)){0,${LIMITS.nearby}}`;
/** In "token bug" or "password reset" the sentence is about something else. */
const QUALIFIES_NOUN =
  / (?!(?:is|ist|are|was|were|as|to|for|of|on|in|at|from|that|which|i|we|you|here|now|below|will|should|has|and|value|pair|set|sent|given|[a-z]+ed)\b)[a-z]+\b(?![^\s.,:]|[.:]\S)/iy;
/** What leads to a value: a verb or a colon in a sentence, an operator or a bracket before a string in code. */
const LINK =
  /(?:\b(?:is|are|was|to|be|now|as|use|using|try|ist|both|(?:changed|rotated) from)|'s|[:?→—│]|\s[-/]|\s=|[-=]>|^(?: \d{1,2})?) {1,40}(?:\*\*|\(|\[)?|(?:[(,+=]|\|\||\?\?|\bor|["'] ) ?(?=[bfr]?\\{0,7}["'`])/g;
const SAYS_WHAT_IT_IS =
  /^(?:`?(?: (?:for|of|on) [^,:"]{1,60})?(?: is| was| are| has been)(?: now| both| (?:set|reset|changed) to)?:?|`? set to|'s| (?:for|of|on) [^,:"]{1,60}:) (?:\*\*)?$/;
/** A word in camel case that ends a sentence, or a quoted one after "with password" or a constant's name. */
const TOLD_WITHOUT_VERB =
  /(?<=[a-z,] password):? [a-z]+(?:[A-Z][a-z]+)+(?:\.?(?:[\r\n\\]|$)|\. | and )|(?<=\buser(?:name)? \S{1,64}(?:,| and) password) [a-z]+(?:[,.]|$)|(?<=(?:with|using|and|the|admin|default|,) pass(?:word|phrase)|_[A-Z]{3,10}) \\*["'`]/y;
/** A value that has a digit, a run of capitals inside it, or the length of a token. */
const MORE_THAN_A_WORD = /[^\s\d,]{0,24}(?:\d|[a-z][A-Z]{2})|[\\"'`]*[\w+/-]{20}/y;
const CLOSED_CODE = /[^\s`]{1,4096}`/y;
const SEED_PHRASE = /[a-z]{3,8}(?: [a-z]{3,8}){11,23}\b/y;

/** A value in running text, without the punctuation and emphasis that follow it. */
function readValue(scan: Scan, at: number): Literal | undefined {
  const start = scan.text[at] === "`" ? at + 1 : at;
  if (startsQuoted(scan, start)) return start === at ? readQuoted(scan, at) : undefined;
  const word = readWord(scan, start, true);
  if (start > at && !scan.has(CLOSED_CODE, start)) return undefined;
  const value = word?.value.replace(/(?:`.*|\*\*[.,]?|[.:?]{1,3})$/, "");
  return value ? { start, end: start + value.length, value, next: start + value.length } : undefined;
}

function readClause(scan: Scan, name: SecretName, nameEnd: number, clauseEnd: number): void {
  const clause = scan.text.slice(nameEnd, clauseEnd);
  LINK.lastIndex = 0;
  while (LINK.test(clause)) {
    const between = clause.slice(0, LINK.lastIndex);
    const at = nameEnd + between.length;
    if (name.plain.endsWith("phrase") || name.plain === "mnemonic") scan.add(at, scan.skip(SEED_PHRASE, at), name.kind);
    const isNext = between.length <= 2 && scan.has(TOLD_WITHOUT_VERB, nameEnd);
    const tells = isNext || SAYS_WHAT_IT_IS.test(between);
    const literal = (tells || scan.has(MORE_THAN_A_WORD, at)) && readValue(scan, at);
    if (!literal || (name.vague && /[,;(]/.test(between))) continue;
    const announced = name.vague && (tells || between === " to ") ? TOLD_KEY : name;
    const isSecret = isSecretWord(literal.value, announced) && !isAboutOther(between, literal.value);
    if (isSecret || (tells && isToldPassword(scan, literal, name)))
      scan.add(literal.start, literal.end, name.kind, literal.value);
  }
}

const CODES_FOLLOW = /[a-z]{6,9} codes?\b[^\n:]{0,60}(?::|(?=\r?\n))|[a-z]{6,9} (?:codes?|key) (?:is|are)/iy;
const NEXT_CODE = sticky`(?:[\s,*+\x60-]|\\{1,8}[nr]|\d{1,2}[.)] |and ){1,24}((?!\d{4}-\d\d-)[A-Za-z\d]{4,32}(?:-[A-Za-z\d]{4,8}){0,7})(?![\w/-]| [-a-z./]+(?<!and) )`;

/** The one-time codes that stand in for a second factor. */
export const RECOVERY_CODES_RULE: Rule = {
  anchors: ["backup code", "recovery code", "scratch code", "recovery key"],
  read(scan, at) {
    let end = scan.skip(CODES_FOLLOW, at);
    for (let code = end > at && scan.match(NEXT_CODE, end)?.[1]; code; code = scan.match(NEXT_CODE, end)?.[1]) {
      if (code.length < 8 || !(/\d/.test(code) || looksRandom(code))) break;
      end = NEXT_CODE.lastIndex;
      scan.add(end - code.length, end, "password");
    }
    return end;
  },
};

/** A clause that ends in a colon or a bracket, or a heading that is the name alone. */
const ANNOUNCES_LINES = /^[*"'\\]*$|[:=[(][*\s]*$/;
const LINE_OF_ONE_WORD = sticky`(?:${LINE_BREAK}[+-]?[ \t]{0,40}(?:\x60{3}\w{0,12}|[=*-]{3,80})?){1,4}(?:- |\(?\d{1,2}[.)] |([\w-]{1,40}): )?(?:\\{0,7}["'\x60])?([^\s"'\x60\\;&|<>(),]{6,4096})(?=((?:\\{0,7}["'\x60])?,?)(?:[ \t]{0,8}(?:[\r\n]|\\+[nr]|$)|\\*"))`;

function readLinesBelow(scan: Scan, name: SecretName, from: number): void {
  let position = from;
  for (let line = scan.match(LINE_OF_ONE_WORD, position); line; line = scan.match(LINE_OF_ONE_WORD, position)) {
    const [whole, label, value = "", closing = ""] = line;
    const end = position + whole.length;
    if (!isSecretWord(value, name) || value.endsWith(":")) return;
    if (label !== undefined && (isDescriptive(label) || !name.plain.endsWith("s"))) return;
    scan.add(end - value.length, end, name.kind);
    position = end + closing.length;
  }
}

/** Masks what a name announces. */
export function readNearby(scan: Scan, name: SecretName, nameEnd: number): void {
  if (scan.text[nameEnd] === " " && scan.has(QUALIFIES_NOUN, nameEnd) && !scan.has(TOLD_WITHOUT_VERB, nameEnd)) return;
  const clauseEnd = scan.skip(CLAUSE, nameEnd);
  readClause(scan, name, nameEnd, clauseEnd);
  if (ANNOUNCES_LINES.test(scan.text.slice(nameEnd, clauseEnd))) readLinesBelow(scan, name, clauseEnd);
}
