import type { Literal } from "./literals.ts";
import { looksOpaque, looksRandom } from "./randomness.ts";
import type { Scan } from "./scan.ts";

const REFERENCE = /^[&*@!:+~-]{0,2}[A-Za-z_$][\w$]{0,80}(?:(?:[?!]?\.|->|::)[#A-Za-z_$][\w$]{0,80}){0,12}/;
const EXPRESSION_START = /^(?:[([{<!/]|\.\.\.|0x[\da-f]{1,4}$|-?\d{1,3}(?:$|[.,;)}]))/;
const DECLARED =
  /(?<=\b(?:const|let|var|val|final|readonly|private|public|static) |\b(?:this|self|[a-z_$]{1,2})\.|[(,{] ?)/y;
const STATEMENT_ENDS = /[ \t]{0,8}(?:[\r\n#]|\\+[nr]|\\*["']|$)/y;
const CODE_WORD =
  /pass|pwd|secret|token|key|auth|cred|^(?:value|val|data|input|result|await|new|self|this|name|arg|args|p?w)$/i;
const IDENTIFIER_STYLE = /[._$]|[a-z][A-Z]|^[A-Z]+$/;

/** Whether an unquoted value is a variable, a call, a type or the start of a sentence, and so no secret. */
export function isCode(scan: Scan, nameStart: number, { value, end }: Literal, isArgument: boolean): boolean {
  const reference = REFERENCE.exec(value)?.[0];
  if (reference === undefined)
    return EXPRESSION_START.test(value) && !(isArgument ? value.length > 3 : looksRandom(value));
  const after = value.charAt(reference.length) || scan.text.charAt(end);
  if (/[([<]/.test(after) && !looksOpaque(reference)) {
    return value.length === reference.length || !looksRandom(value) || /[)\]>]/.test(scan.text.charAt(end));
  }
  if (isArgument) return /^(?:process\.env|os\.environ|self|this)\./.test(value) || (value.length < 3 && after === ",");
  if (value.length > reference.length) {
    return (
      /^(?:[!?:.]$|[,;)}=?|&])/.test(value.slice(reference.length)) && !looksOpaque(reference) && !looksRandom(value)
    );
  }
  if (looksRandom(value)) return false;
  if (/^[\w$]+[?!]?[.:]/.test(value) && !/\d$/.test(value)) return true;
  if (looksOpaque(value)) return /[,;)]/.test(after) && /^[A-Za-z_$]+\d$/.test(value);
  if (value.length < 4 || scan.has(DECLARED, nameStart)) return true;
  const joinedTightly = scan.text[end - value.length - 1] === "=" && scan.text[end - value.length - 2] !== " ";
  if (!scan.has(STATEMENT_ENDS, end) && !(joinedTightly && /[ &]/.test(after))) return true;
  return IDENTIFIER_STYLE.test(value) || CODE_WORD.test(value);
}

const LINE_START = /(?<=(?:^|\n|\\n)[ \t-]{0,40})/y;
const PHRASE = /[a-z\d]{1,24}(?: [a-z\d]{1,24}){2,23}(?=[ \t]{0,8}(?:[\r\n]|\\+[nr]|$))/y;

/** Reads a passphrase of three or more words that fills the rest of a setting's line. */
export function readPhrase(scan: Scan, nameStart: number, start: number): Literal | undefined {
  const end = scan.skip(PHRASE, start);
  if (end === start || !scan.has(LINE_START, nameStart)) return undefined;
  return { start, end, value: scan.text.slice(start, end), next: end };
}
