import { isSecretData, isSecretNumber } from "./judge.ts";
import { readQuoted, startsQuoted } from "./literals.ts";
import { memberName, type SecretName } from "./names.ts";
import { type Scan, sticky } from "./scan.ts";

const FILLER = sticky`(?:[\s,]|\\{1,32}[nrt]|true|false|null){0,256}`;
const COLON = /\s{0,8}:/y;
const NUMBER = /-?\d[\d.eE+-]{0,400}/y;

/**
 * Masks the strings and numbers of an array, or of a JSON object, that stands under a secret name.
 * It stops at the first thing that is not JSON. If there was a collection it returns `at`: names inside still count.
 */
export function readCollection(scan: Scan, at: number, outer: SecretName, nameQuote: string): number | undefined {
  const { text } = scan;
  const opens = text[at] === "[" || (text[at] === "{" && nameQuote !== "");
  if (!opens || outer.confidence === "possible" || at < scan.collectionUntil) return undefined;
  const enclosing: (SecretName | null)[] = [];
  let name: SecretName | null = outer;
  let position = at;
  do {
    const character = text.charAt(position);
    if (character === "[" || character === "{") {
      enclosing.push(name);
      position++;
    } else if (character === "]" || character === "}") {
      enclosing.pop();
      name = enclosing.at(-1) ?? null;
      position++;
    } else if (startsQuoted(scan, position)) {
      const literal = readQuoted(scan, position);
      if (!literal || literal.next === literal.end) break;
      position = scan.skip(COLON, literal.next);
      if (position > literal.next) name = memberName(literal.value, enclosing.at(-1) ?? null);
      else if (name && isSecretData(literal.value, name))
        scan.add(literal.start, literal.end, name.kind, literal.value);
    } else {
      const value = scan.match(NUMBER, position)?.[0];
      if (value === undefined) break;
      const end = position + value.length;
      if (name && isSecretNumber(value, name))
        scan.spans.push({ start: position, end, kind: name.kind, value, quote: nameQuote });
      position = end;
    }
    position = scan.skip(FILLER, position);
  } while (enclosing.length > 0);
  scan.collectionUntil = position;
  return position > at + 1 ? at : undefined;
}
