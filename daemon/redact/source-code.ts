import type { Literal } from "./literals.ts";
import type { SecretName } from "./names.ts";
import { looksOpaque, looksRandom } from "./randomness.ts";
import type { Scan } from "./scan.ts";

const REFERENCE = /^[&*@!:+~-]{0,2}[A-Za-z_$][\w$]{0,80}(?:(?:[?!]?\.|->|::)[#A-Za-z_$][\w$]{0,80}){0,12}/;
const EXPRESSION_START = /^(?:[([{<!/]|\.\.\.|0x[\da-f]{1,4}$|-?\d{1,3}(?:$|[.,;)}]))/;
const DECLARED =
  /(?<=\b(?:const|let|var|val|final|readonly|private|public|static) |\b(?:this|self|(?!db)[a-z_$]{1,2})\.|[(,{] ?)/y;
const STATEMENT_ENDS = /[ \t]{0,8}(?:[\r\n#]|\\+[nr]|\\*["']|$)/y;
const CODE_WORD =
  /pass|pwd|secret|token|(?<!mon|don|tur|hoc|mic|whis|jo[ck])key|auth|(?<!sa|in)cred|^(?:value|val|data|input|result|await|new|self|this|name|arg|args|p?w)$|(?:str(?:ing)?|bytes|buffer|type|value|input|hash|field|text|param|config|option|data|env|arg)s?$/i;
const EXPRESSION_GOES_ON = /[,;)]| [}=+?|&]/y;
const CALL_REST = /^[([<][A-Za-z_.,:*&<>([\])-]*(?:(?<![a-z])\d{1,4}(?:[)\]>:,.][\w.,:()[\]<>]*)?)?[;?!]?$/;
const MORE_CODE = /^(?:[!?:.]$|[,;)}=?|&][A-Za-z_.,;:(){}[\]=?|&!]*$)/;
const MEMBER = /^[\w$]+[?!]?[.:]/;
/** Holds a whole word next to a dot or an underscore, as names in code do and random text does not. */
const WORDED = /(?:^|[._])[a-z]{4,}\d{0,5}[._$]|[._](?:[a-z]{4,}|[A-Za-z][a-z]+[A-Z][a-z]{2,})(?:[A-Z][a-z]+)*$/;
const IDENTIFIER_STYLE = /[._$]|[a-z][A-Z]|^[A-Z]+$/;

const NUMBERED_NAME = /^[A-Za-z_$]+\d{1,2}(?:[A-Z_]\w+)?$/;
const CHOSEN_PASSWORD = /^(?:my|super|top|very)|^secret$/i;
/** A user's name on the same line, outside any call or object. */
const AFTER_USER = /(?<=(?:^|\n)(?:\w[^({\n]{0,120})?[uU]ser(?:name)?[:=] ?(?!user)[\w@-]{2,40},? )/y;
const TYPED_ARRAY = /^(?:Big)?(?:Uint|Int|Float)\d+Array\b/;
const SETTING_START =
  /(?<=(?:^|\n|\\n|:\\{0,7}"|\d[:\t→-]| \|)[ \t+-]{0,40}(?:[a-z]{2,20}[. ]){0,4})(?<!\b(?:self|this|[a-z])\.)/y;

/** Whether a word is one that programmers name a variable or a type by. */
export const isCodeWord = (value: string): boolean => CODE_WORD.test(value);

const WORDS_OF_CODE = new Set(
  `has can use get set add new create make read write load save parse handle check find update delete remove reset init
  build fetch send show hide open close start end run call with for from and not all max min should allow validate verify
  generate resolve render format process encode decode user name file path url error message state status event request
  response client server service session login account form button label list item index count length size time date code
  mode node element object array map number bytes default current next last change required invalid enabled manager
  provider handler context method function class module instance test page view cache store header body email host
  connection database table query schema source target content contents property pointer mouse scroll`.split(/\s+/),
);

/** Whether a value is three or more words in camel case that programmers don't use: `correctHorseBattery`. */
export const isPassphrase = (value: string): boolean =>
  /^[a-z]{3,}(?:[A-Z][a-z]{2,}){2,}$/.test(value) &&
  !isCodeWord(value) &&
  !value.split(/(?=[A-Z])/).some((word) => WORDS_OF_CODE.has(word.toLowerCase()));

/** Whether an unquoted value is a variable, a call, a type or the start of a sentence, and so no secret. */
export function isCode(
  scan: Scan,
  nameStart: number,
  { value, end }: Literal,
  name: SecretName,
  isArgument = false,
): boolean {
  const reference = REFERENCE.exec(value)?.[0];
  if (!isArgument && /^[a-z_]+(?:-$|\+\+$)/.test(value)) return true;
  if (/^(?:qr|r)?\/[\^[(]/.test(value) || TYPED_ARRAY.test(value)) return true;
  if (reference === undefined)
    return EXPRESSION_START.test(value) && !(isArgument ? value.length > 3 : looksOpaque(value));
  const after = value.charAt(reference.length) || scan.text.charAt(end);
  if (/[([<]/.test(after)) {
    if (WORDED.test(reference)) return true;
    if (value.length === reference.length) return !looksOpaque(reference);
    if (/^[a-z]{3,}[([][\w$.+[\]()]*[)\]]$/.test(value)) return true;
    return !looksRandom(reference) && CALL_REST.test(value.slice(reference.length));
  }
  if (isArgument) return /^(?:process\.env|os\.environ|self|this)\./.test(value) || (value.length < 3 && after === ",");
  if (value.length > reference.length) {
    return MORE_CODE.test(value.slice(reference.length)) && !looksOpaque(reference) && !looksRandom(value);
  }
  if (MEMBER.test(value) && WORDED.test(value)) return true;
  if (looksRandom(value)) return false;
  if (MEMBER.test(value) && !/\d$/.test(value)) return true;
  if (looksOpaque(value))
    return (
      NUMBERED_NAME.test(value) &&
      !(name.kind === "password" && /^[A-Z][a-z]+\d\d$/.test(value)) &&
      scan.has(EXPRESSION_GOES_ON, end)
    );
  const joinedTightly = scan.text[end - value.length - 1] === "=" && scan.text[end - value.length - 2] !== " ";
  if (name.kind === "password" && /^[a-z]{4,}$/.test(value) && scan.has(AFTER_USER, nameStart))
    return isCodeWord(value);
  if (value.length < 4 || scan.has(DECLARED, nameStart)) return true;
  if (!scan.has(STATEMENT_ENDS, end) && !(joinedTightly && /[ &]/.test(after))) return true;
  // `password: myDogRex` on a line of its own is a setting. A variable would be named for what it holds.
  const isSetting =
    name.confidence === "certain" && /^[A-Za-z]+$/.test(value) && (joinedTightly || scan.has(SETTING_START, nameStart));
  if (isSetting && name.kind === "password" && CHOSEN_PASSWORD.test(value)) return false;
  return isCodeWord(value) || (IDENTIFIER_STYLE.test(value) && !isSetting);
}

const LINE_START = /(?<=(?:^|\n|\\n|:\\{0,7}")[ \t+-]{0,40})/y;
const PHRASE = /[a-z\d]{1,24}(?: [a-z\d]{1,24}){2,23}(?=[ \t]{0,8}(?:[\r\n]|\\+[nr]|$))/y;

/** Reads a passphrase of three or more words that fills the rest of a setting's line. */
export function readPhrase(scan: Scan, nameStart: number, start: number): Literal | undefined {
  const end = scan.skip(PHRASE, start);
  if (end === start || !scan.has(LINE_START, nameStart)) return undefined;
  return { start, end, value: scan.text.slice(start, end), next: end };
}
