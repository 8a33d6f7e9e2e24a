import { percentDecoded } from "./encodings.ts";
import { LIMITS } from "./limits.ts";
import { readQuoted } from "./literals.ts";
import type { Confidence, SecretName } from "./names.ts";
import { type Rule, sticky } from "./scan.ts";
import { isSecret } from "./secret-values.ts";
import { lengthBeforeCommand } from "./shell.ts";

/** A place that holds a secret by its form, with no name to tell. */
export interface Place {
  anchors: readonly string[];
  /**
   * Tried at the anchor. Group 1 is the secret, and group 2 whatever the match has after it.
   * With no group, the match leads up to a quoted secret.
   */
  pattern: RegExp;
  kind: string;
  confidence?: Confidence;
  /** Decides in place of `confidence`. */
  accepts?: (value: string) => boolean;
  /** The place is before the `@` of an address. Most addresses have none, and are spared the pattern. */
  beforeAt?: true;
}

const WORD_SO_FAR = sticky`(?<=([^\s"']{0,${LIMITS.userInfo}}))`;

export function placeRule({ anchors, pattern, kind, confidence = "certain", accepts, beforeAt }: Place): Rule {
  const name: SecretName = { kind, confidence, plain: kind };
  const isMasked = accepts ?? ((value: string): boolean => isSecret(value, name));
  return {
    anchors,
    read(scan, at) {
      if (beforeAt) {
        const next = scan.text.indexOf("@", at);
        if (next < 0) return scan.text.length;
        const wordStart = next - at > LIMITS.name ? next - (scan.match(WORD_SO_FAR, next)?.[1]?.length ?? 0) : at;
        if (wordStart > at) return wordStart;
      }
      const match = scan.match(pattern, at);
      if (!match) return at;
      const matchEnd = pattern.lastIndex;
      const whole = match[1];
      if (whole !== undefined) {
        const start = matchEnd - (match[2]?.length ?? 0) - whole.length;
        const value = whole.slice(0, lengthBeforeCommand(whole));
        if (isMasked(value)) scan.add(start, start + value.length, kind, percentDecoded(value));
      } else {
        const literal = readQuoted(scan, matchEnd);
        if (literal && isMasked(literal.value)) scan.add(literal.start, literal.end, kind, literal.value);
      }
      return matchEnd;
    },
  };
}
