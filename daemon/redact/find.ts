import { ADDRESS_PLACES } from "./address-places.ts";
import { createAnchorSearch } from "./anchors.ts";
import { COMMAND_RULE } from "./commands.ts";
import { decoded, ENCODING_RULES, placeInOriginal } from "./encodings.ts";
import { HEADER_LIST_RULE } from "./headers.ts";
import { HINT_RULES } from "./hints.ts";
import { KUBERNETES_RULE } from "./kubernetes.ts";
import { KEY_VAULT_RULE } from "./labels.ts";
import { joinOverlaps } from "./mask.ts";
import { NAMED_VALUE_RULE } from "./named-values.ts";
import { RECOVERY_CODES_RULE } from "./nearby.ts";
import { placeRule } from "./places.ts";
import { PRIVATE_KEY_RULES } from "./private-keys.ts";
import { type Encoding, Scan, type Span } from "./scan.ts";
import { SHELL_PLACES } from "./shell-places.ts";
import { TEXT_PLACES } from "./text-places.ts";
import { TOKEN_RULES } from "./tokens.ts";

const search = createAnchorSearch([
  ...TOKEN_RULES,
  ...PRIVATE_KEY_RULES,
  ...[...ADDRESS_PLACES, ...SHELL_PLACES, ...TEXT_PLACES].map(placeRule),
  NAMED_VALUE_RULE,
  RECOVERY_CODES_RULE,
  KEY_VAULT_RULE,
  COMMAND_RULE,
  HEADER_LIST_RULE,
  KUBERNETES_RULE,
  ...HINT_RULES,
  ...ENCODING_RULES,
]);

const NONE: readonly Encoding[] = [];

/**
 * The secrets that the built-in rules find, in no order and perhaps overlapping. Lines with colour codes or encoded
 * punctuation are searched as written and again decoded, once for each encoding that is not yet `undone`.
 */
export function findSecrets(text: string, undone = NONE): Span[] {
  const scan = new Scan(text);
  search(scan);
  for (const [encoding, stretches] of scan.encoded ?? []) {
    if (undone.includes(encoding)) continue;
    for (const [start, end] of stretches) {
      const original = text.slice(start, end);
      const spans = joinOverlaps(findSecrets(decoded(original, encoding), [...undone, encoding]));
      if (spans.length > 0) placeInOriginal(spans, original, start, encoding);
      for (const span of spans) scan.spans.push(span);
    }
  }
  return scan.spans;
}
