// A secret that is wrapped over several lines. Only lines that are one opaque word count, so that no command is hidden.
import type { Literal } from "./literals.ts";
import { looksOpaque } from "./randomness.ts";
import { LINE_BREAK, QUOTE, type Scan, sticky } from "./scan.ts";

/** The backslash that continues a line, the line's end at any level of JSON, the indentation, and a word alone. */
const NEXT_LINE = sticky`(\\{1,8}(?=\r?\n)|(?:\\\\){1,8}(?=\\[rn]))?${LINE_BREAK}((?:[+-](?= ))?[ \t]{0,40})([\w+/-]{1,4096}={0,2})(?=(${QUOTE})|[\r\n\\]|$)`;
/** A short value outside quotes goes on only after a backslash, or with indentation. */
const MAY_GO_ON = /\\|\r?\n[+-]?[ \t]/y;
/** Base64 is wrapped at 60 to 76 characters. */
const WRAPPED_LENGTH = 60;
/** A shorter word with a slash may be a program's path. */
const LONGER_THAN_A_PATH = 40;

/** `literal`, with the further lines that belong to it. It may be empty, where the value starts on the next line. */
export function withWrappedLines(scan: Scan, literal: Literal, isQuoteOpen: boolean): Literal {
  let { start, end, value } = literal;
  if (!isQuoteOpen && value.length < WRAPPED_LENGTH && !scan.has(MAY_GO_ON, end)) return literal;
  let previous = value;
  for (let line = scan.match(NEXT_LINE, end); line; line = scan.match(NEXT_LINE, end)) {
    const [whole, backslash, indentation, word = "", quote] = line;
    const isWrapped = previous.length >= WRAPPED_LENGTH && word.length <= previous.length;
    if (!(isQuoteOpen || isWrapped || backslash || indentation)) break;
    const isLast = previous !== "" && ((isQuoteOpen && quote !== undefined) || (isWrapped && word.endsWith("=")));
    const mayBePath = word.includes("/") && word.length < LONGER_THAN_A_PATH && !isWrapped;
    if (!isLast && (mayBePath || !looksOpaque(word))) break;
    end += whole.length;
    if (value === "") start = end - word.length;
    value += word;
    previous = word;
  }
  return { start, end, value, next: Math.max(end, literal.next) };
}
