// A word that looks like a secret, near a hint that there is one. This needs little grammar, so it holds for most
// languages, logs and formats.
import { asciiTable } from "../../common/ascii-table.ts";
import { HINTS } from "./hint-table.ts";
import { LIMITS } from "./limits.ts";
import { type LooseWord, lookOf } from "./looks.ts";
import { type Rule, type Scan, sticky } from "./scan.ts";
import { isSecretHere } from "./surroundings.ts";

const SHORTEST = 6;
/** No operator of a shell is among these, so a word holds no second command. */
const IN_WORD = asciiTable(/[\w!#$%*+=?@^~/.-]/);
/** A digit, or two capitals inside a word. Most words have neither. */
const ODD = /\d|[a-z][A-Z][a-z]{0,24}[A-Z]/g;
const IS_CALLED = /[({[]|::/y;
/** An escape, the marker of a diff, emphasis, a user, or a name with `=`. */
const LEAD =
  /(?:(?<=\\)[nrt])?(?:(?<=^|\n|\\n)[+-])?(?:\*\*|(?:admin|root)\/|[\w.-]{0,64}(?:[a-z]{3}|[A-Z]{3}|\b[a-z]{1,2}|[iI][dD]|_pw)=(?!=))?/y;
const TRAILER = /\*\*[.!?]?$|\.+$|\?$/;

function noteWord(scan: Scan, words: LooseWord[], wordStart: number, wordEnd: number): void {
  if (wordEnd - wordStart < SHORTEST || wordEnd - wordStart > LIMITS.sampledValue || scan.has(IS_CALLED, wordEnd))
    return;
  const start = scan.skip(LEAD, wordStart);
  const word = scan.text.slice(start, wordEnd).replace(TRAILER, "");
  const look = lookOf(word);
  if (look) words.push({ start, end: start + word.length, look });
}

/** The loose words of a stretch. Stretches may overlap, and what they share is read once. */
function looseWords(scan: Scan, from: number, to: number): LooseWord[] {
  const { text } = scan;
  const words = (scan.looseWords ??= []);
  const offset = Math.max(from, scan.looseWordsUntil);
  const unread = text.slice(offset, to);
  let end = offset;
  for (ODD.lastIndex = 0; ODD.test(unread); ODD.lastIndex = end - offset) {
    let start = (end = offset + ODD.lastIndex);
    while (IN_WORD[text.charCodeAt(start - 1)] && end - start <= LIMITS.sampledValue) start--;
    while (IN_WORD[text.charCodeAt(end)] && end < to + LIMITS.sampledValue) end++;
    noteWord(scan, words, start, end);
  }
  scan.looseWordsUntil = Math.max(to, end);
  const first = words.findLastIndex(({ start }) => start < from) + 1;
  return words.slice(first, first + LIMITS.hintedWords);
}

/** The hint is the name of a variable that has its value, of one that code passes on, of a file, or of a mask. */
const IS_EXPLAINED =
  /\w{3,24}=(?:\$|\[REDACTED:)|\w{3,40}(?=[(),;]|: [A-Za-z]{1,24}[,;)])(?<=(?:[_.(]|[a-z][A-Z]|  )\w{1,40})[^"'\n]{0,200}\n|(?<=\[REDACTED:[a-z-]{0,40}|\.ht)/y;
const LINE_SO_FAR = sticky`(?<=([^\n]{0,${LIMITS.lookBehind}}))`;

export const HINT_RULES: readonly Rule[] = HINTS.map((hint) => ({
  anchors: hint.anchors,
  read(scan, at) {
    // An assignment has just given the hint its value.
    const lastFound = scan.spans.at(-1)?.start ?? 0;
    if (lastFound > at && lastFound - at < LIMITS.nearVagueName && scan.text[lastFound - 1] === "=") return at;
    if (hint.pattern ? !scan.has(hint.pattern, at) : scan.has(IS_EXPLAINED, at)) return at;
    const from = at - (scan.match(LINE_SO_FAR, at)?.[1]?.length ?? 0);
    for (const word of looseWords(scan, from, at + LIMITS.hinted)) {
      if (isSecretHere(scan, word, hint, at)) scan.add(word.start, word.end, hint.isKey ? "secret" : "password");
    }
    return at;
  },
}));
