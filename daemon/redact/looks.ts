// What a word that nothing names looks like. The less its look gives away, the more its surroundings have to.
import { isMostlyWords, looksGenerated, looksOpaque, looksRandom, mayBeAbbreviations } from "./randomness.ts";
import { isPlaceholder } from "./secret-values.ts";
import { isCodeWord, isPassphrase } from "./source-code.ts";

/**
 * - `password` is random in both letter cases, or a word with digits as people choose them: `Summer2024!`.
 * - `name` could be a name in code as well: `correctHorseBattery`, `ulPinLen2`, `dragon2024`.
 * - `id` is random in one letter case, as keys are, and as most ids and hashes are too.
 * - `opaque` is any other mix of letters and digits, such as `pa55word`, which could also be a host or a version.
 */
export type Look = "password" | "name" | "id" | "opaque";

/** A word that could be a secret by its look. */
export interface LooseWord {
  start: number;
  end: number;
  look: Look;
}

/** An option, a variable, a path, a file, a date, a version or a wallet. */
const OTHER_THING =
  /^[-~.$@#%=*]|\$[A-Z_]{3}|%2[02F]|a-z|%3[AD]|^\/[a-z]+\/|[a-z]{4}\/[a-z]{3}|\.(?:[a-z]{1,12}|[A-Z][a-z]{2})\w*(?:$|\/)|^\d{4}-\d\d|(?:^v?|@)\d+\.\d|^0x(?![\da-f]{64})/;
/** Words, or a prefix and an id, with signs between them. */
const JOINED =
  /^[A-Z]{3,6}-[a-z\d-]+$|[a-z]{3}[/_-][a-z]{3,}[/_-]|^(?:[a-z]{0,12}|[A-Z\d]{2,12}|[A-Za-z\d]{0,12}(?=_[a-z]{4}))_\w+$|^[A-Za-z\d]{2,10}-[A-Za-z\d-]{1,12}$|^[a-z]{2,10}-[A-Za-z\d]+$/;
const CHOSEN = /^(?:[A-Z][a-z]{2,}){1,3}[!@#$%*]?\d{2,6}[!@#$%*?]{0,3}$|^[A-Za-z]{4,}\d{1,6}[!@#$%]+$/;
const CHOSEN_IN_LOWER_CASE = /^(?=.{8})(?:[a-z]{4,}\d{3,6}|[a-z]+(?:\d{1,2}[a-z]+){2,}\d*)$/;
const PUNCTUATED = /\w[!#%*+?@^~]+\w/;
const WELL_WORN =
  /^(?:my|super|top)?(?:p[a@4][s$5]{2}(?:w[o0]rd)?|s[e3]cr[e3]t|admin(?=123)|hunter|changeme|letmein|qwerty|welcome)\d{0,6}!?$(?<=[03@].*|\d\d!?|r2)/i;
/** An algorithm, a size in bits, or a product and its number. */
const TECHNICAL =
  /^(?:argon2|pbkdf2|chacha|secp\d|aes\d|x509|windows|python|java|node|ubuntu|safari|chrome|iphone|android|error|server|user)|sha-?(?:256|384|512)|utf-?8|base64|[a-z]{3}(?:16|32|64|128|256|512|25519|1305)$/i;
const SHORTEST = 8;
const NAME_IN_CODE = /^(?:[A-Z]?[a-z]{3,}(?![a-z])\.?)+$/;
const ONE_CASE = /^(?:0x)?(?:[a-z\d]{16,}|[A-Z\d]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/;

function classify(word: string): Look | undefined {
  if (NAME_IN_CODE.test(word)) return isPassphrase(word) ? "name" : undefined;
  if (looksGenerated(word) && !/^pk_|[a-z]{3}[./][a-z]{2,}\//.test(word)) return "password";
  if (ONE_CASE.test(word))
    return (looksRandom(word) || /[A-Z]\d+[A-Z]/.test(word)) && !/^0x.{40}$/.test(word) ? "id" : undefined;
  if (OTHER_THING.test(word) || TECHNICAL.test(word)) return undefined;
  if (WELL_WORN.test(word)) return "password";
  if (word.length >= SHORTEST && /[a-z]/.test(word) && /[A-Z]/.test(word) && !JOINED.test(word)) {
    if (CHOSEN.test(word) || (PUNCTUATED.test(word) && looksOpaque(word) && !isMostlyWords(word))) return "password";
    if (looksRandom(word) && !mayBeAbbreviations(word)) return "password";
    if (looksRandom(word) && !isMostlyWords(word) && !isCodeWord(word)) return "name";
  }
  if (CHOSEN_IN_LOWER_CASE.test(word)) return "name";
  return !word.includes(".") && /\d.|[a-z]{5}\d/.test(word) && looksOpaque(word) ? "opaque" : undefined;
}

export function lookOf(word: string): Look | undefined {
  const look = classify(word);
  return look && !isPlaceholder(word) ? look : undefined;
}
