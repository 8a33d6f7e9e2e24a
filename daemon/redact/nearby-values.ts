// Whether a word that a name announces is the secret itself. With no assignment to go by, this asks more of it.
import { LIMITS } from "./limits.ts";
import type { Literal } from "./literals.ts";
import type { SecretName } from "./names.ts";
import { isMostlyWords, looksGenerated, looksOpaque, looksRandom } from "./randomness.ts";
import type { Scan } from "./scan.ts";
import { isPlaceholder, isSecret } from "./secret-values.ts";
import { isCodeWord } from "./source-code.ts";

/** A path, an address, a file, a date, a version, an expression, an option or a value that is hidden already. */
const OTHER_THING =
  /^[-~.$@#%]|\*{3}|^pk_|^(?:self|this)\.|^\/[a-z]+\/|:\/\/|\.[a-z]{1,5}(?:$|[:/#])|[([{<]|^[a-z_.-]+=[^=]|^\d{4}-\d\d|^v?\d+[.x]\d|^\d+[-/]?[a-z]+$|^sha\d+[:-]|[a-z]{3}\/[a-z]{3,}[/_-]/i;
/** The name of a standard or of something in code, as opposed to a password that a person made up. */
const TECHNICAL_NAME =
  /^[A-Z][A-Z\d_/-]+$|^[A-Z]{4,}[_#]|^[a-z]+(?:-[A-Za-z]+){2,}$|^[a-z\d]+(?:[_.:-]+[a-z\d]+)+$(?<!\d{3})|^[A-Za-z]{1,4}-?\d{1,2}[a-z]?$|^[A-Za-z]+-\d$/;
/** What is said about a password, where a password could stand. */
const PREDICATE =
  /(?:ed|ing|ly|ble|ive|al|ous|ent|ant|ary|ory|less|ful|ct|id|ate|ete|ic)$|-|^(?:wrong|weak|strong|short|long|longer|shorter|blank|fine|good|okay|safe|unsafe|secure|insecure|same|right|stale|gone|lost|here|there|below|above|ready|reset|kept|unique|simple|random|public|plain|clear|plaintext|nowhere|somewhere|elsewhere|what|that|this|done|enough|(?:un)?known|shown|given|taken|hidden|written|chosen|stolen|broken|forgotten|overridden|seen|open|bogus|junk|garbage|used|held|built|left|found|made|zero|only|also|still|just)$/;
const CLAUSE_ENDS = /[.,!)]?(?:[\r\n\\"]|$)|[.,] | (?:if|and|but|so) /y;
const TOKEN = /^[\w+/=%.~:|-]+$/;
const SHORTEST_KEY = 12;
const SHORTEST_TOKEN = 16;

/** Whether a word is a secret of this name. Only a password may be short, since only people choose those. */
export function isSecretWord(value: string, name: SecretName): boolean {
  if (value.length < 6 || /\s/.test(value) || OTHER_THING.test(value.slice(0, LIMITS.sampledValue))) {
    return value.length >= 32 && /^[\w+/-]+={0,2}$/.test(value) && looksGenerated(value) && !isPlaceholder(value);
  }
  if (name.confidence === "possible") return looksGenerated(value) && !isPlaceholder(value);
  if (name.kind !== "password" || name.confidence === "likely") {
    const isName = isMostlyWords(value) || (isCodeWord(value) && !looksGenerated(value));
    const isLongEnough =
      value.length >= (name.confidence === "certain" || name.plain.endsWith("auth") ? SHORTEST_KEY : SHORTEST_TOKEN);
    return (
      isLongEnough &&
      (name.confidence === "certain" || TOKEN.test(value)) &&
      looksRandom(value) &&
      !isName &&
      !isPlaceholder(value)
    );
  }
  return looksOpaque(value) && !TECHNICAL_NAME.test(value) && isSecret(value, name);
}

/** "My password is swordfish" tells it. "My password is wrong" does not. */
export function isToldPassword(scan: Scan, { start, end, value, next }: Literal, name: SecretName): boolean {
  if (name.kind !== "password" || name.confidence !== "certain" || value.length < 4) return false;
  const isLowerCase = next === end && /^[a-z]+$/.test(value);
  if (isLowerCase && (!scan.has(CLAUSE_ENDS, end) || PREDICATE.test(value))) return false;
  if (!isSecret(value, name) || isCodeWord(value)) return false;
  if (/^[a-z]{4,}(?:-[a-z]{4,}|-\d+){2,}$/.test(value)) return scan.has(CLAUSE_ENDS, end);
  if (isLowerCase || next > end || /^\d+$|^[A-Za-z]+[!@#$%*]+\w*$/.test(value)) return true;
  // In backticks, a word in camel case is more often a name in code.
  return (
    /^[A-Za-z][a-z]+(?:[A-Z][a-z]+)+$/.test(value) && (scan.text[start - 1] !== "`" || scan.has(CLAUSE_ENDS, end + 1))
  );
}

/** Words before a value that make it something public. */
const OTHER_SUBJECT =
  /(?:\b|_)(?:ids?|uuid|hash|sha\d*|digest|checksum|fingerprint|thumbprint|commit|revision|branch|version|address|public|name[ds]?|called|file|path|request|trace|job|arn|prefix|algorithm|format|type|code|error|(?:user(?:name)?|account|host)(?!(?<=^ (?:for|of) .*) (?:is|was|to) ))[^\w,(]{1,6}(?:(?:is|was|to|as)\W{1,4})?$/i;
/** The next field of a list of settings, which has a name of its own. */
const OTHER_FIELD = /(?:[,{(]|^[=:].*) ?\\*["']?[\w.-]+(?<!default|value)\\*["']? ?[:=] ?$/;
const NEXT_IN_LIST = /^\\*["'], ?$/;
const CAMEL_CASE_ID = /[a-z](?:I[dD]|Hash)\W{1,6}$/;

/** Whether the text between a name and a value turns to something else. */
export const isAboutOther = (between: string, value: string): boolean =>
  (NEXT_IN_LIST.test(between) && value.length < SHORTEST_KEY && !/[A-Z]/.test(value)) ||
  OTHER_SUBJECT.test(between) ||
  CAMEL_CASE_ID.test(between) ||
  (OTHER_FIELD.test(between) && !looksGenerated(value));
