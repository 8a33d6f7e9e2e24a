import type { Json } from "../../receipt/json.ts";
import { findSecrets } from "./find.ts";
import { LIMITS } from "./limits.ts";
import { applyMasks, joinOverlaps, touchesWord } from "./mask.ts";
import type { Span } from "./scan.ts";
import { type TextRedactor, Walk } from "./structure.ts";
import { compileUserPatterns } from "./user-patterns.ts";

export interface FoundSecret {
  /** Such as `github-token` or `password`. */
  kind: string;
  /** The removed text. A credential has the same value however it was quoted or encoded. */
  value: string;
  /** The redacted keys that lead to the string, joined by dots; "" for plain text. */
  path: string;
}

export type OnSecret = (secret: FoundSecret) => void;

export interface Redactor {
  text(text: string, onSecret?: OnSecret): string;
  /** Never changes its argument, and returns the same object wherever nothing was masked. */
  value(value: Json, onSecret?: OnSecret): Json;
}

/** `userPatterns` are in RE2 syntax. Throws an error that names the first one that is not. */
export function createRedactor(userPatterns: readonly string[] = []): Redactor {
  const addUserMatches = compileUserPatterns(userPatterns);
  const harmlessKeys = new Set<string>();

  function find(text: string): Span[] {
    const spans = findSecrets(text);
    addUserMatches(text, spans);
    return spans;
  }

  function isHarmlessKey(key: string): boolean {
    if (harmlessKeys.has(key)) return true;
    if (find(key).length > 0) return false;
    if (harmlessKeys.size >= LIMITS.cachedNames) harmlessKeys.clear();
    if (key.length <= LIMITS.name) harmlessKeys.add(key);
    return true;
  }

  const reportingTo = (onSecret: OnSecret | undefined): TextRedactor => ({
    isHarmlessKey,
    report: (kind, value, path) => onSecret?.({ kind, value, path }),
    text(text, path, known) {
      let current = text;
      let found = known ? find(text).concat(known) : find(text);
      for (let round = 1; found.length > 0; round++) {
        const spans = joinOverlaps(found);
        for (const { kind, value } of spans) onSecret?.({ kind, value, path });
        // A mask changes how the text next to it reads: a token that was joined to another now starts a word.
        const again = round < LIMITS.rounds && (text.length <= LIMITS.chunk || touchesWord(current, spans));
        current = applyMasks(current, spans);
        found = again ? find(current) : [];
      }
      return current;
    },
  });

  return {
    text: (text, onSecret) => reportingTo(onSecret).text(text, ""),
    value: (value, onSecret) => new Walk(reportingTo(onSecret)).value(value, "", null),
  };
}
