// Tells from a receipt's JSON text whether it may have a word. Reading a call takes a thousand times as long, so what is
// common in the text and is no match must not pass: the names of members, and the values that no view shows.
import type { WorkspaceFacts } from "../../receipt/types.ts";
import { LOOK_WORD, PLAIN_KINDS, summaryOfDetails, summaryOfLook, tokensOf } from "../../store/views/describe.ts";
import type { ReceiptWords } from "../../store/views/receipt-texts.ts";
import { isSaidOfLook, spellingsOf } from "./matches.ts";
import { escapedForPattern, keptIn } from "./stored-text.ts";

const PATTERN_LENGTH = 1000;
/** A phrase can be made of several receipts' remarks, so its first tokens are tested one by one. */
const TESTED_TOKENS = 4;

/** Each is the text from the start of something that no view shows, up to a place in it. */
const HIDDEN = [
  /"(?:salt|permission_mode)":"[\w-]*/,
  /(?:^\{"actions":\[|\},)\{(?:"(?:effect|kind|only)":"\w*(?:",)?)+/,
  /"(?:after|before)":\{"id":"\w*(?:","mode":"\d*)?/,
  /(?:\],"head|"root":"[^"]*","tree)":"\w*/,
].map(({ source }) => source);
const IS_SHOWN = `(?!\\w*":)(?<!${HIDDEN.join("|")})`;
const IS_IN_STRING = /(?<=[:,[]"(?:[^"]|\\")*)/.source;

/** A screen spells out some characters, and JSON does too, though not the same ones. */
function asInJson(piece: string): string {
  if (piece === "\\") return /\\(?:\\|(?!"))/.source;
  if (/^\\u/i.test(piece)) return `(?:\\\\{1,2}${piece.slice(1)}|\\\\[bf]|[^ -~])`;
  return escapedForPattern(JSON.stringify(piece).slice(1, -1));
}

function patternOf(word: string): RegExp {
  const start = word.slice(0, PATTERN_LENGTH).replace(/[\ud800-\udbff]$|(?<=.)\\(?:u[\da-f]{0,3})?$/i, "");
  const source = start.replace(/\\u[\da-f]{4}|[^]/giu, asInJson);
  const flags = /[^ -~]/.test(word) ? "iu" : "i";
  return new RegExp(source + IS_SHOWN + (/[{}[\]:,]/.test(word) ? IS_IN_STRING : ""), flags);
}

type Test = (receipt: ReceiptWords) => boolean;

/** Whether a summary that a view puts together has the word. That takes parsing, so its parts are looked for first. */
function testOfSummary(word: string): Test {
  const lower = word.toLowerCase();
  const inLook = tokensOf(word).map((token) => ({ token, pattern: patternOf(token) }));
  const inOthers = (word.match(/(?<!\\)\b\w+/g) ?? []).map((part) => new RegExp(part, "i"));
  const hasComma = word.includes(",");
  return (receipt) => {
    const { kinds, details, look } = receipt;
    if (look !== null) {
      const mayHave = inLook.every(({ token, pattern }) =>
        /^\d+$/.test(token)
          ? look.includes(token) || pattern.test(details)
          : LOOK_WORD.test(token) || pattern.test(details),
      );
      const facts = (): WorkspaceFacts => JSON.parse(look);
      return mayHave && isSaidOfLook(summaryOfLook(facts(), keptIn(receipt).found), word);
    }
    const isPutTogether = kinds !== "look" && (!PLAIN_KINDS.includes(kinds) || (hasComma && details.includes('},{"')));
    if (!isPutTogether || !inOthers.every((part) => part.test(details))) return false;
    return spellingsOf(summaryOfDetails(keptIn(receipt))).some((text) => text.includes(lower));
  };
}

export function testsOfWord(word: string): Test[] {
  const [pattern, inSummary] = [patternOf(word), testOfSummary(word)];
  const [id, lower] = [` ${word}`, word.toLowerCase()];
  const names = new Map<string, boolean>();
  const isNamed = (name: string): boolean => {
    if (!names.has(name))
      names.set(
        name,
        spellingsOf(name).some((text) => text.includes(lower)),
      );
    return names.get(name) === true;
  };
  const isInTexts = (receipt: ReceiptWords): boolean =>
    pattern.test(receipt.details) ||
    (receipt.content !== "" && pattern.test(receipt.content)) ||
    isNamed(receipt.name) ||
    receipt.ids.includes(id) ||
    receipt.kinds === "notice" ||
    inSummary(receipt);
  const tokens = tokensOf(word).slice(0, TESTED_TOKENS);
  if (tokens.length === 0) return [isInTexts];
  return tokens.map((token) => {
    const whole = new RegExp(`(?<![^ ,:;])${escapedForPattern(token)}(?![^ ,:;])`, "i");
    return (receipt) => (receipt.remarks !== "" && whole.test(receipt.remarks)) || isInTexts(receipt);
  });
}
