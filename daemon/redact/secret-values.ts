import { asciiTable } from "../../common/ascii-table.ts";
import { PASSWORD_IN_OTHER_LANGUAGES } from "./hint-table.ts";
import { LIMITS } from "./limits.ts";
import { MASK_OPENING } from "./mask.ts";
import type { Confidence, SecretName } from "./names.ts";
import { looksOpaque, looksRandom } from "./randomness.ts";
import { CASE_BIT, COLOUR } from "./scan.ts";
import { isPassphrase } from "./source-code.ts";

/** Values that stand for a secret kept elsewhere, or for none. */
const PLACEHOLDERS = new RegExp(
  [
    /^\$(?:[A-Z_][A-Z\d_]*|\d|[@*])$|^\$(?:[{(]|env:|[A-Z_]{3,}[:/.$ -])|\$\{[\w{ ].*\}|\{\{.*\}\}|^(?:\{\{|#\{|<%=?|`)[ .a-z_]*$|^#\{.*\}$|^<%.*%>$|^`.*`$/,
    /^%(?:[A-Za-z_]+%|\(\w+\)s|[sdvqr])$|^\{[\w.[\]]*\}$|^<[^<>]*>\.?$|^\[[A-Za-z _-]*\]$|^__\w+__$|^@\w+@$/,
    /^(?:[*•x.#_?-]|\\u2022)+$|^X+$|^[\w-]{0,12}(?:\.{3}|…|\*{3,}|x{6,}|X{6,})$|^[^A-Za-z\d\u0080-\uffff]{0,4}$/,
    /^(?:[~^]|[<>]=?|==)\s?\d+(?:$|\.[\dx*])|^\d{1,3}\.\d{1,3}\.[\dx]{1,3}(?:-[a-z.\d]+)?$|^(?:workspace|file|env|op|vault|arn):/,
    /^(?:https?|wss?):\/\/|^#[\da-fA-F]{6}$|^0x[\da-fA-F]{1,8}U?L{0,2}$|^\d+(?:\.\d+){4,}$|^\d\.\d+$|^\d+<<\d+$/,
    new RegExp(COLOUR),
  ]
    .map(({ source }) => source)
    .join("|"),
);

/** These are placeholders too, unless they look generated. */
const WORDED_PLACEHOLDERS =
  /^\$[A-Za-z_][A-Za-z_.>{}-]*$|^(?:[~.]{0,2}\/|[A-Z]:\\)[\w.@\\-]+(?:[/\\][\w.@-]*)*$|^(?:[a-z]+\/)?[A-Z]+(?:_[A-Z]+)+$|^[Xx](?:-[A-Za-z][a-z]+){1,5}$|^\.[*+]|^(?:id|type)=|^[a-z]+(?:\.[a-z]+)+\.\d{1,3}$|^(?:required|nullable|sometimes)\||^(?:process\.env|os\.environ|secrets|var)[.[]|\.(?:pem|key|json|txt|p12|ya?ml|[jt]s)$/;
const INSTRUCTION = /^(?:your|insert|enter|replace)[ _-]|[ _-]here$|^(?:placeholder|redacted)$/i;

const SETTINGS = new Set(
  `true false null nil none undefined yes no on off required optional string str number int integer bool boolean any
  unknown object text bytes void never auto default enabled disabled include omit same-origin inherit read write
  function identifier keyword operator comment basic bearer token empty unset hidden n/a todo tbd
  密码 密碼`
    .split(/\s+/)
    .concat(PASSWORD_IN_OTHER_LANGUAGES),
);

/** Words of a message or a description, which a passphrase hardly has. */
const SENTENCE =
  /(?:^|\s)(?:the|an?|is|are|be|to|of|for|or|and|if|in|not|must|with|from|your|this|that|when|invalid|missing|required|optional|string|password|passphrase|token|secret|key)(?:[\s.,:!?]|$)/i;

/** Most values are a plain word or only letters and digits, which few placeholders are. They skip the patterns above. */
const PLAIN_WORD = /^[a-wyz]{1,24}$/;
const ONE_LONG_WORD = /^(?!0x)\w{12}\w*$(?<!x{6}|X{6})/;

export function isPlaceholder(value: string): boolean {
  if (ONE_LONG_WORD.test(value) && !value.includes("_")) return false;
  if (PLAIN_WORD.test(value)) return SETTINGS.has(value) || value === "placeholder" || value === "redacted";
  if (value.includes(MASK_OPENING)) return true;
  const sample = value.slice(0, LIMITS.sampledValue);
  if (SETTINGS.has(sample.toLowerCase()) || INSTRUCTION.test(sample) || PLACEHOLDERS.test(sample)) return true;
  return WORDED_PLACEHOLDERS.test(sample) && !looksRandom(sample);
}

const ALPHANUMERIC = asciiTable(/[A-Za-z\d]/);

function repeatsName(value: string, { plain }: SecretName): boolean {
  const last = value.charCodeAt(value.length - 1);
  if (ALPHANUMERIC[last] && (last | CASE_BIT) !== plain.charCodeAt(plain.length - 1)) return false;
  const letters = value.toLowerCase().replace(/[^a-z\d]/g, "");
  return letters.length > 0 && plain.endsWith(letters);
}

const TOKEN_OR_SALT = /^[\w+/=%.~:,|-]+$|^(?=.*\d[A-Za-z])[^\s\\]{40,}$/;
const FILE_IN_FOLDER = /\/[\w.-]+\.[a-z]{2,8}$/;
const SHORTEST_KEY = 3;
const SHORTEST_POSSIBLE = 16;

/** Whether a literal that stands under this name is to be masked. */
export function isSecret(value: string, name: SecretName, confidence: Confidence = name.confidence): boolean {
  const sample = value.slice(0, LIMITS.sampledValue);
  if (confidence === "possible") {
    const fits = sample.length >= SHORTEST_POSSIBLE && TOKEN_OR_SALT.test(sample) && looksRandom(sample);
    return fits && !FILE_IN_FOLDER.test(sample) && !isPlaceholder(value);
  }
  if (confidence === "likely") {
    const isMoreThanWord = looksOpaque(sample) || /^\d{6,}$/.test(sample);
    return (isMoreThanWord || (name.kind === "password" && isPassphrase(sample))) && !isPlaceholder(value);
  }
  if (value.length < (name.kind === "password" ? 1 : SHORTEST_KEY) || isPlaceholder(value) || repeatsName(sample, name))
    return false;
  return !sample.includes(" ") || !SENTENCE.test(sample) || sample.split(" ").some(looksOpaque);
}

/** Whether the value is a word, or a few, such as a parser's tokens and an option's choices are. */
const isPlainWord = (value: string): boolean => value.length < 7 || /[^!-~]|^[a-z]+(?:\.[a-z]+)+$/i.test(value);

/** A label or a message about a secret, as a file of translations has them. */
const CAPTION = /^(?=[A-Z][a-z]*(?: |$))(?:\D*\b)?(?:[pP]ass(?:word|phrase)|[sS]ecret|[tT]oken|[kK]ey)\b/;

/** As `isSecret`, where the value is known to be data: an argument, a variable of the environment, a JSON member. */
export function isSecretData(value: string, name: SecretName): boolean {
  if (isSecret(value, name)) return true;
  if (name.confidence === "likely") return !isPlainWord(value) && isSecret(value, name, "certain");
  const sample = value.slice(0, LIMITS.sampledValue);
  return (
    name.confidence === "certain" && value.length >= SHORTEST_KEY && !isPlaceholder(value) && !CAPTION.test(sample)
  );
}

/** A PIN is a secret. A count, an index or a flag under a vaguer name is not. */
export function isSecretNumber(digits: string, name: SecretName): boolean {
  if (name.confidence === "possible") return false;
  return digits.length >= (name.confidence === "certain" ? 3 : 6) && !name.plain.endsWith("tokens");
}
