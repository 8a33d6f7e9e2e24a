import { type Assignment, ENVIRONMENT_NAME } from "./assignment.ts";
import type { Literal } from "./literals.ts";
import type { SecretName } from "./names.ts";
import { looksRandom } from "./randomness.ts";
import type { Scan } from "./scan.ts";
import { isSecret, isSecretData } from "./secret-values.ts";
import { isCode } from "./source-code.ts";

const SETTER = /^(?:[sS]et|[wW]ith|store|key)_?[pP]assword$/;
const IN_PATH = /(?<=[\w.]\/|[ /]\.)/y;
/** The first branch of `a ? password : b`. */
const IN_CONDITION = /(?<=\? ?(?:[\w$]{1,40}\.){0,4}["']?)/y;
const AFTER_DECLARATION = /(?<=\b(?:define|struct|param|class|type) )/y;
const AFTER_EMPTY_ASSIGNMENT = /(?<=\w=[ \t]{1,40})/y;
const LINE_END = /[\r\n\\"]|$/y;
const OPENS_PAIR = /(?<=[([]\s{0,40}\\{0,63}["'])/y;
const CLOSES_PAIR = /\s{0,40}[)\]]/y;
/** Where a space alone sets a password: netrc, a Dockerfile, `… config set`, `redis.conf` and SQL. */
const SETS_BY_BLANK =
  /(?<=\b(?:login|machine)[ \t]{1,8}\S{1,80}(?:[\s+-]|\\n){1,16})password|(?<=\b(?:ENV|setenv|setx|config(?:ure)? set(?: -\S{1,9})?) \S{0,40})|(?<=(?:^|\n|\\n)[+-]?)[a-z_]{1,24}_password \\*"|requirepass|masterauth|PASSWORD \\*'|(?<=\b(?:with|encrypted|login) )password \\*'/y;
/** What follows an empty value: the next branch of a pattern, or the next field as Go prints it. */
const NEXT_FIELD = /^\|[a-z]|^[A-Z][A-Za-z]+:[a-z]*$/;
/** What follows a flag in a sentence or a usage line. */
const PROSE_AFTER_FLAG =
  /^(?:flags?|options?|arguments?|parameter|value|has|can|will|and|or|to|is|in|if|for|with|the|an?|was|when|on|[A-Z]+|[A-Z][a-z]{1,9})[.:]?$|^\[[\w=<>.-]*\]?$/;
/** A call, a file or a technical term, which prose puts after the word "password" as readily as a password. */
const TERM = /[()]|=.*[^=]|^[^\w+/]|\.[a-z]{2}|^\d+-|^[A-Za-z]+[-.]?\d$(?<![a-z]{5}\d)/;

/** Where the form is weak evidence, a plain word is not enough. */
const isClearlySecret = (value: string, name: SecretName): boolean =>
  isSecret(value, name, name.confidence === "certain" ? "likely" : name.confidence);

function isSecretAfterBlank(scan: Scan, assignment: Assignment, literal: Literal, quoted: boolean): boolean {
  const { name, nameStart, nameQuote, written } = assignment;
  const { value } = literal;
  if ((/^--?[a-z]/i.test(value) && !looksRandom(value)) || scan.has(IN_PATH, nameStart)) return false;
  if (written.startsWith("-")) return isSecretData(value, name) && (quoted || !PROSE_AFTER_FLAG.test(value));
  if (scan.has(SETS_BY_BLANK, nameStart)) return isSecretData(value, name);
  if (name.plain === "pass" || (!quoted && (TERM.test(value) || scan.has(AFTER_DECLARATION, nameStart)))) return false;
  if (nameQuote !== "" && !(scan.has(OPENS_PAIR, nameStart) && scan.has(CLOSES_PAIR, literal.next))) return false;
  // The default in `getenv("DB_PASSWORD", "…")`.
  if (nameQuote !== "" && name.confidence === "certain" && ENVIRONMENT_NAME.test(written) && /[a-z]/.test(value))
    return isSecret(value, name);
  return name.kind === "password" ? isClearlySecret(value, name) : isSecret(value, name, "possible");
}

/** Whether the colon is that of a condition, a `grep` hit, a label such as `passwd:shell` or a test's verdict. */
function isOtherColon(
  scan: Scan,
  { name, nameStart, valueAt, written }: Assignment,
  value: string,
  quoted: boolean,
): boolean {
  if (written === "PASS") return true;
  const unspaced = !quoted && scan.text[valueAt - 1] === ":";
  return (
    (unspaced || scan.has(IN_CONDITION, nameStart) || scan.has(IN_PATH, nameStart)) && !isClearlySecret(value, name)
  );
}

/** To a shell, `NAME= word`, and `name: |` with a word on the next line, both run that word. */
function mayBeProgram(scan: Scan, { form }: Assignment, { start, value, next }: Literal): boolean {
  if (form !== "block" && !scan.has(AFTER_EMPTY_ASSIGNMENT, start)) return false;
  return !looksRandom(value) && !(/\d/.test(value) && scan.has(LINE_END, next));
}

/** Whether the value of an assignment is a secret, and not code, prose or a reference. */
export function isAssignedSecret(scan: Scan, assignment: Assignment, literal: Literal, quoted: boolean): boolean {
  const { name, form, nameStart, nameQuote, written, isArgument } = assignment;
  const { value } = literal;
  // `setPassword("…")`, and Gradle's `storePassword "…"`.
  if (quoted && nameQuote === "" && SETTER.test(written)) return isSecret(value, name);
  if (NEXT_FIELD.test(value)) return false;
  if (form === "hint") return isClearlySecret(value, name);
  if (form === "blank") return isSecretAfterBlank(scan, assignment, literal, quoted);
  if (mayBeProgram(scan, assignment, literal)) return false;
  if (!quoted && isCode(scan, nameStart, literal, name, isArgument)) return false;
  if (form === "colon" && isOtherColon(scan, assignment, value, quoted)) return false;
  const isData = isArgument || nameQuote !== "" || (form === "colon" && ENVIRONMENT_NAME.test(written));
  return isData ? isSecretData(value, name) : isSecret(value, name);
}
