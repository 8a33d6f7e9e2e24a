import { readQuoted } from "./literals.ts";
import { memberName, type SecretName } from "./names.ts";
import type { Scan } from "./scan.ts";
import { isSecretData, isSecretNumber } from "./secret-values.ts";

const FILLER = /(?:\n[+-](?= )|[\s,]|\\{1,32}[nrt]|true|false|null){0,256}/y;
const COLON = /\s{0,8}:/y;
const NUMBER = /-?\d{1,400}(?:\.\d{1,400})?(?:[eE][+-]?\d{1,4})?(?=[\s,}\]]|\\+[nr]|$)/y;

/** Returns the end of a JSON number. A secret one becomes a string, in the same quotes as its name. */
export function readNumber(scan: Scan, start: number, name: SecretName | null, quote: string): number | undefined {
  const value = scan.match(NUMBER, start)?.[0];
  if (value === undefined) return undefined;
  const end = start + value.length;
  if (name && isSecretNumber(value, name)) scan.spans.push({ start, end, kind: name.kind, value, quote });
  return end;
}

/**
 * Masks the strings and numbers of an array, or of a JSON object, that stands under a secret name.
 * It stops at the first thing that is not JSON, and returns whether there was any.
 */
export function readCollection(scan: Scan, at: number, outer: SecretName, nameQuote: string): boolean {
  const { text } = scan;
  const opens = text[at] === "[" || (text[at] === "{" && nameQuote !== "");
  if (!opens || outer.confidence === "possible" || at < scan.collectionUntil) return false;
  const enclosing: (SecretName | null)[] = [];
  let name: SecretName | null = outer;
  let position = at;
  do {
    const character = text[position];
    let next: number | undefined = position + 1;
    if (character === "[" || character === "{") enclosing.push(name);
    else if (character === "]" || character === "}") {
      enclosing.pop();
      name = enclosing.at(-1) ?? null;
    } else {
      const literal = readQuoted(scan, position);
      next = literal ? scan.skip(COLON, literal.next) : readNumber(scan, position, name, nameQuote);
      if (literal && next !== literal.next) name = memberName(literal.value, enclosing.at(-1) ?? null);
      else if (literal && name && isSecretData(literal.value, name)) {
        scan.add(literal.start, literal.end, name.kind, literal.value);
      }
    }
    if (next === undefined) break;
    position = scan.skip(FILLER, next);
  } while (enclosing.length > 0);
  scan.collectionUntil = position;
  return position > at + 1;
}
