import { AnchorSearch } from "./anchors.ts";
import { ASSIGNMENT_RULE } from "./assignments.ts";
import { COMMAND_RULE } from "./commands.ts";
import { CONTEXT_RULES } from "./contexts.ts";
import { ENCODINGS, type Encoding, placeInOriginal } from "./encodings.ts";
import { joinOverlaps } from "./mask.ts";
import { PRIVATE_KEY_RULES } from "./private-keys.ts";
import { type Rule, Scan, type Span } from "./scan.ts";
import { TOKEN_RULES } from "./tokens.ts";

/** One bit for each encoding that the running search has met. */
let encodingsMet = 0;

const ENCODING_RULES = ENCODINGS.map(
  ({ anchors }, index): Rule => ({
    anchors,
    read(scan) {
      encodingsMet |= 1 << index;
      return scan.text.length;
    },
  }),
);

const search = new AnchorSearch([
  ...TOKEN_RULES,
  ...PRIVATE_KEY_RULES,
  ...CONTEXT_RULES,
  ASSIGNMENT_RULE,
  COMMAND_RULE,
  ...ENCODING_RULES,
]);

function findDecoded(text: string, encoding: Encoding, undone: number): Span[] {
  const decoded = text.replace(encoding.pattern, (encoded) => encoding.decode(encoded));
  if (decoded.length === text.length) return [];
  const spans = joinOverlaps(findSecrets(decoded, undone));
  if (spans.length > 0) placeInOriginal(spans, text, encoding);
  return spans;
}

/**
 * The secrets that the built-in rules find, in no order and perhaps overlapping. A text with colour codes or encoded
 * punctuation is searched as written and again decoded; `undone` has a bit for each encoding not to decode again.
 */
export function findSecrets(text: string, undone = 0): Span[] {
  const scan = new Scan(text);
  encodingsMet = 0;
  search.run(scan);
  const pending = encodingsMet & ~undone;
  if (pending === 0) return scan.spans;
  const index = ENCODINGS.findIndex((_, bit) => pending & (1 << bit));
  const encoding = ENCODINGS[index];
  return encoding ? scan.spans.concat(findDecoded(text, encoding, undone | (1 << index))) : scan.spans;
}
