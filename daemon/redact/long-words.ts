// A long generated word counts as a secret anywhere near a secret name, whatever the words between them are.

import { asciiTable } from "../../common/ascii-table.ts";
import { LIMITS } from "./limits.ts";
import type { Look } from "./looks.ts";
import type { SecretName } from "./names.ts";
import { looksGenerated } from "./randomness.ts";
import type { Scan } from "./scan.ts";
import { isPlaceholder } from "./secret-values.ts";
import { isSecretHere } from "./surroundings.ts";

const SHORTEST = 20;
const IN_WORD = asciiTable(/[\w+/-]/);
const REST_OF_WORD = /[\w+/.-]*[\w+/-]={0,2}/y;
const MIXED = /\d[A-Za-z]|[a-z][A-Z]{2}[a-z]{0,2}[A-Z]/;
const HEX = /^(?:0x)?[\da-f]{32,128}$/;
const STANDS_ALONE = /(?<=^|[\s"'`(=[,>]|\\[nrt]|[a-z]:)(?<![?&][\w-]{1,40}=)(?!sha\d{1,3}-|pk_)/y;
const ENDS_ALONE = /[\s"'`\\),;\]}<]|[.:](?![\w/])|$/y;
const COMMIT_LENGTH = 40;

function lookNear(name: SecretName, word: string, isNext: boolean): Look | undefined {
  if (!HEX.test(word)) return looksGenerated(word) && !isPlaceholder(word) ? "password" : undefined;
  if (name.vague || !isNext) return undefined;
  // After a name that leaves no doubt, hex digits need no more to be taken for the key.
  return name.confidence === "certain" && name.kind !== "password" && word.length !== COMMIT_LENGTH ? "password" : "id";
}

function readLongWord(scan: Scan, start: number, end: number, name: SecretName, nameEnd: number): void {
  const isNext = start > nameEnd && !scan.text.slice(nameEnd, start).includes("\n");
  const look = lookNear(name, scan.text.slice(start, Math.min(end, start + LIMITS.sampledValue)), isNext);
  if (!look || !scan.has(STANDS_ALONE, start) || !scan.has(ENDS_ALONE, end)) return;
  if (isSecretHere(scan, { start, end, look }, { isKey: true }, nameEnd - 1)) scan.add(start, end, name.kind);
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
      readLongWord(scan, afterEscape, end, name, nameEnd);
    }
    start = Math.max(end, start + 1);
  }
  scan.wordsReadUntil = start;
  return scan.lastMixedWord > nameEnd;
}
