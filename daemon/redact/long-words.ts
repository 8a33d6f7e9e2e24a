// A long generated word counts as a secret anywhere near a secret name, whatever the words between them are.

import { asciiTable } from "../../common/ascii-table.ts";
import { LIMITS } from "./limits.ts";
import { isDescriptive, type SecretName } from "./names.ts";
import { looksGenerated } from "./randomness.ts";
import { type Rule, type Scan } from "./scan.ts";
import { isPlaceholder } from "./secret-values.ts";

const SHORTEST = 20;
const IN_WORD = asciiTable(/[\w+/-]/);
const REST_OF_WORD = /[\w+/.-]*[\w+/-]={0,2}/y;
const MIXED = /\d[A-Za-z]|[a-z][A-Z]{2}[a-z]{0,2}[A-Z]/;
const PUBLIC_PREFIX = /sha\d{1,3}-|pk_/y;
const HEX = /^(?:0x)?[\da-f]{32,128}$/;

/** The name's line has ended without announcing more, and the word does not start a line of its own. */
const IN_LATER_STATEMENT = /^[^\n]*[^\r\n:(,=[{]\r?\n[^]*[^\s`]$/;
const STANDS_ALONE = /(?<=^|[\s"'`(=[,>]|\\[nrt]|[a-z]:)(?<![?&][\w-]{1,40}=)/y;
const ENDS_ALONE = /[\s"'`\\),;\]}<]|[.:](?![\w/])|$/y;
/** The word before a value, which may say that it is something else. */
const LABEL = /(?<=([\w-]{1,64})(?: is| was| of)?[^\w\n]{1,12})/y;
const AFTER_PUBLIC_NAME =
  /(?<=(?:pub(?:lic|lishable)?|\bsite|ssh-|cert|sha\d|integrity|nonce|mac=|cursor|page|next|etag|state|challenge|signature|sig\b|base64,|"[nexy]\\*"|kid\b|x5[tc])[^\n]{0,24})/iy;
const ARGUMENT = /(?<= --?[a-z][a-z-]{0,30} \\{0,7}["']?|[(,] ?\\{0,7}["'])/y;

const AFTER_OWNER = /(?<=(?:request|session|trace|commit|user|account|project|template)\W{1,4})/iy;
const COMMIT_LENGTH = 40;

/** Hex digits are mostly a hash or an id. They count as an argument, or after a name that leaves no doubt. */
function isHexKey(scan: Scan, start: number, word: string, name: SecretName): boolean {
  if (scan.has(ARGUMENT, start)) return true;
  const namesKey = name.confidence === "certain" && name.kind !== "password";
  return namesKey && word.length !== COMMIT_LENGTH && !scan.has(AFTER_OWNER, start);
}

function isSecretLongWord(scan: Scan, start: number, end: number, name: SecretName, allowsHex: boolean): boolean {
  if (scan.has(PUBLIC_PREFIX, start)) return false;
  const word = scan.text.slice(start, Math.min(end, start + LIMITS.sampledValue));
  if (!(allowsHex && HEX.test(word) ? isHexKey(scan, start, word, name) : looksGenerated(word))) return false;
  if (!scan.has(STANDS_ALONE, start) || !scan.has(ENDS_ALONE, end) || scan.has(AFTER_PUBLIC_NAME, start)) return false;
  const label = scan.match(LABEL, start)?.[1] ?? "";
  return (label === "login" || !isDescriptive(label)) && !isPlaceholder(word);
}

/** Masks generated words from `from` to a little past a name. Returns whether any long, mixed word follows the name. */
export function readLongWords(scan: Scan, name: SecretName, from: number, nameEnd: number): boolean {
  const { text } = scan;
  const inSentence = text[nameEnd] === " " && IN_WORD[text.charCodeAt(nameEnd + 1) & 0x7f];
  const reach = name.vague && !inSentence ? LIMITS.nearVagueName : LIMITS.nearby;
  const limit = Math.min(text.length, nameEnd + reach + SHORTEST);
  let start = Math.max(scan.wordsReadUntil, from);
  // Reading each stretch from its end skips most characters, since most words are short.
  while (start + SHORTEST <= limit) {
    let at = start + SHORTEST - 1;
    while (at >= start && IN_WORD[text.charCodeAt(at) & 0x7f]) at--;
    if (at >= start) {
      start = at + 1;
      continue;
    }
    const end = scan.skip(REST_OF_WORD, start);
    if (end > start && MIXED.test(text.slice(start, Math.min(end, start + LIMITS.sampledValue)))) {
      scan.lastMixedWord = start;
      const afterEscape = text[start - 1] === "\\" && /[nrt]/.test(text.charAt(start)) ? start + 1 : start;
      const between = text.slice(nameEnd, afterEscape);
      const allowsHex = !name.vague && start > nameEnd && !between.includes("\n");
      if (!IN_LATER_STATEMENT.test(between) && isSecretLongWord(scan, afterEscape, end, name, allowsHex)) {
        scan.add(afterEscape, end, name.kind);
      }
    }
    start = Math.max(end, start + 1);
  }
  scan.wordsReadUntil = start;
  return scan.lastMixedWord > nameEnd;
}

const ARGUMENT_OF_CALL: SecretName = { kind: "secret", confidence: "likely", plain: "" };

/** Calls and commands that take a key with no name for it. */
export const KEYED_CALL_RULE: Rule = {
  anchors:
    "client( login( .sign( signwith( jwt.encode( jwt.decode( jwt.verify( wallet( fernet( cipher( cipheriv( encrypt decrypt cookieparser( algoliasearch( twilio(".split(
      " ",
    ),
  read(scan, at) {
    readLongWords(scan, ARGUMENT_OF_CALL, at, at);
    return at;
  },
};
