// A secret that a name announces but is not assigned to: in a sentence, in a call, or on the lines below.
import { LIMITS } from "./limits.ts";
import { type Literal, readQuoted, readWord, startsQuoted } from "./literals.ts";
import { isDescriptive, type SecretName, secretName } from "./names.ts";
import { isMostlyWords, looksGenerated, looksOpaque, looksRandom } from "./randomness.ts";
import { LINE_BREAK, type Rule, type Scan, sticky } from "./scan.ts";
import { isPlaceholder, isSecret } from "./secret-values.ts";
import { isCodeWord } from "./source-code.ts";

/** What the clause says, up to the end of its line or statement, or to a secret that is masked already. */
const CLAUSE = sticky`(?:[^\r\n\\;[]|\\(?![nr])|\[(?!REDACTED)){0,${LIMITS.nearby}}`;
/** In "token bug" or "password reset" the sentence is about something else. */
const QUALIFIES_NOUN =
  / (?!(?:is|ist|are|was|were|as|to|for|of|on|in|at|from|that|which|i|we|you|here|now|below|will|should|has|and|value|pair|set|sent|given|[a-z]+ed)\b)[a-z]+\b(?![^\s.,:]|[.:]\S)/iy;
/** What leads to a value: a verb or a colon in a sentence, an operator or a bracket before a string in code. */
const LINK =
  /(?:\b(?:is|are|was|to|be|now|as|use|using|try|ist|both|(?:changed|rotated) from)|'s|[:?→—│]|\s[-/]|\s=|[-=]>|^(?: \d{1,2})?) {1,40}(?:\*\*|\(|\[)?|(?:[(,+=]|\|\||\?\?|\bor) ?(?=[bfr]?\\{0,7}["'`])/g;
/** Words before a value that make it something public. */
const OTHER_SUBJECT =
  /(?:\b|_)(?:ids?|uuid|hash|sha\d*|digest|checksum|fingerprint|thumbprint|commit|revision|branch|version|address|public|name[ds]?|called|file|path|request|trace|job|arn|prefix|algorithm|format|type|code|error|(?:user(?:name)?|account|host)(?!(?<=^ (?:for|of) .*) (?:is|was|to) ))[^\w,(]{1,6}(?:(?:is|was|to|as)\W{1,4})?$/i;
/** The next field of a list of settings, which has a name of its own. */
const OTHER_FIELD = /(?:[,{(]|^[=:].*) ?\\*["']?[\w.-]+(?<!default|value)\\*["']? ?[:=] ?$/;
const NEXT_IN_LIST = /^\\*["'], ?$/;
const CAMEL_CASE_ID = /[a-z](?:I[dD]|Hash)\W{1,6}$/;
/** A path, an address, a file, a date, a version, an expression or an option. */
const OTHER_THING =
  /^[-~.$@#%]|^(?:self|this)\.|^\/[a-z]+\/|:\/\/|\.[a-z]{1,5}(?:$|[:/#])|[([{<]|^[a-z_.-]+=[^=]|^\d{4}-\d\d|^v?\d+[.x]\d|^\d+[-/]?[a-z]+$|^sha\d+[:-]|[a-z]{3}\/[a-z]{3,}[/_-]/i;
/** The name of a standard or of something in code, as opposed to a password that a person made up. */
const TECHNICAL_NAME =
  /^[A-Z][A-Z\d_/-]+$|^[A-Z]{4,}[_#]|^[a-z]+(?:-[A-Za-z]+){2,}$|^[a-z\d]+(?:[_.:-]+[a-z\d]+)+$(?<!\d{3})|^[A-Za-z]{1,4}-?\d{1,2}[a-z]?$|^[A-Za-z]+-\d$/;
/** What is said about a password, where a password could stand. */
const PREDICATE =
  /(?:ed|ing|ly|ble|ive|al|ous|ent|ant|ary|ory|less|ful|ct|id|ate|ete|ic)$|-|^(?:wrong|weak|strong|short|long|longer|shorter|blank|fine|good|okay|safe|unsafe|secure|insecure|same|right|stale|gone|lost|here|there|below|above|ready|reset|kept|unique|simple|random|public|plain|clear|plaintext|nowhere|somewhere|elsewhere|what|that|this|done|enough|(?:un)?known|shown|given|taken|hidden|written|chosen|stolen|broken|forgotten|overridden|seen|open|bogus|junk|garbage|used|held|built|left|found|made|zero|only|also|still|just)$/;
const SAYS_WHAT_IT_IS =
  /^(?:(?: (?:for|of|on) [^,:]{1,60})?(?: is| was| are)(?: now| both)?:?|'s| (?:for|of|on) [^,:]{1,60}:) (?:\*\*)?$/;
/** A word in camel case that ends a sentence, or a quoted one after "with password" or a constant's name. */
const TOLD_WITHOUT_VERB =
  /(?<=[a-z,] password):? [a-z]+(?:[A-Z][a-z]+)+(?:\.?(?:[\r\n\\]|$)|\. | and )|(?<=(?:with|using|and|the|,) password|_[A-Z]{3,10}) \\*["']/y;
/** "Set my key to …" */
const SETS_IT = /^ to $/;
const CLAUSE_ENDS = /[.,!)]?(?:[\r\n\\"]|$)|[.,] /y;
/** A value that has a digit, a run of capitals inside it, or the length of a token. */
const MORE_THAN_A_WORD = /[^\s\d,]{0,24}(?:\d|[a-z][A-Z]{2})|[\\"'`]*[\w+/-]{20}/y;
const CLOSED_CODE = /[^\s`]{1,4096}`/y;
/** "The key is …" says more than a bare `key` does, so hex digits count too. */
const TOLD_KEY: SecretName = { kind: "secret", confidence: "likely", plain: "key" };
const TOKEN = /^[\w+/=%.~:|-]+$/;
const SHORTEST_KEY = 12;
const SHORTEST_TOKEN = 16;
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

/** Whether a word is a secret of this name. Only a password may be short, since only people choose those. */
function isSecretWord(value: string, name: SecretName): boolean {
  if (value.length < 6 || /\s/.test(value) || OTHER_THING.test(value.slice(0, LIMITS.sampledValue))) {
    return value.length >= 32 && /^[\w+/-]+={0,2}$/.test(value) && looksGenerated(value) && !isPlaceholder(value);
  }
  if (name.confidence === "possible") return looksGenerated(value) && !isPlaceholder(value);
  if (name.kind !== "password" || name.confidence === "likely") {
    const isName = isMostlyWords(value) || (isCodeWord(value) && !looksGenerated(value));
    const isLongEnough = value.length >= (name.confidence === "certain" ? SHORTEST_KEY : SHORTEST_TOKEN);
    return isLongEnough && TOKEN.test(value) && looksRandom(value) && !isName && !isPlaceholder(value);
  }
  return looksOpaque(value) && !TECHNICAL_NAME.test(value) && isSecret(value, name);
}

/** "My password is swordfish" tells it. "My password is wrong" does not. */
function isToldPassword(scan: Scan, { start, end, value, next }: Literal, name: SecretName): boolean {
  if (name.kind !== "password" || name.confidence !== "certain" || value.length < 4) return false;
  const isLowerCase = next === end && /^[a-z]+$/.test(value);
  if (isLowerCase && (!scan.has(CLAUSE_ENDS, end) || PREDICATE.test(value))) return false;
  if (!isSecret(value, name) || isCodeWord(value)) return false;
  if (isLowerCase || next > end || /^\d+$|^[A-Za-z]+[!@#$%*]+\w*$/.test(value)) return true;
  // In backticks, a word in camel case is more often a name in code.
  return (
    /^[A-Za-z][a-z]+(?:[A-Z][a-z]+)+$/.test(value) && (scan.text[start - 1] !== "`" || scan.has(CLAUSE_ENDS, end + 1))
  );
}

const isAboutOther = (between: string, value: string): boolean =>
  (NEXT_IN_LIST.test(between) && value.length < SHORTEST_KEY) ||
  OTHER_SUBJECT.test(between) ||
  CAMEL_CASE_ID.test(between) ||
  (OTHER_FIELD.test(between) && !looksGenerated(value));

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
    const isTold = tells && isToldPassword(scan, literal, name);
    if (
      isTold ||
      (isSecretWord(literal.value, name.vague && (tells || SETS_IT.test(between)) ? TOLD_KEY : name) &&
        !isAboutOther(between, literal.value))
    ) {
      scan.add(literal.start, literal.end, name.kind, literal.value);
    }
  }
}

const VALUE_BEFORE = /(?<=(?:^|[\s"'`]|\\n)([^\s"'`\\]{6,256})(\\{0,7}["'`]?))/y;
const NAME_AFTER =
  / (?:as|is|for) (?:the|my|our|your) ((?:[\w-]{1,20} ){0,2}?(?:pass(?:word|phrase)|secret|token|key))\b/iy;

/** "Use … as the token", "… is my password". */
export const VALUE_BEFORE_NAME_RULE: Rule = {
  anchors: [" as the ", " as my ", " as your ", " is the ", " is my ", " is our ", " is your ", " for the pass"],
  read(scan, at) {
    const written = scan.match(NAME_AFTER, at)?.[1];
    const name = written && !scan.has(QUALIFIES_NOUN, NAME_AFTER.lastIndex) && secretName(written);
    if (!name) return at;
    const [, value = "", quote = ""] = scan.match(VALUE_BEFORE, at) ?? [];
    const end = at - quote.length;
    const isWhole = isSecretWord(value, name) && readValue(scan, end - value.length)?.value === value;
    if (isWhole) scan.add(end - value.length, end, name.kind);
    return at;
  },
};

/** A clause that ends in a colon or a bracket, or a heading that is the name alone. */
const ANNOUNCES_LINES = /^[*"'\\]*$|[:=[(][*\s]*$/;
const LINE_OF_ONE_WORD = sticky`(?:${LINE_BREAK}[+-]?[ \t]{0,40}(?:\x60{3}\w{0,12}|[=*-]{3,80})?){1,4}(?:- |\(?\d{1,2}[.)] |([\w-]{1,40}): )?(?:\\{0,7}["'\x60])?([^\s"'\x60\\;&|<>(),]{6,4096})(?=((?:\\{0,7}["'\x60])?,?)[ \t]{0,8}(?:[\r\n"]|\\+[nr"]|$))`;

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
