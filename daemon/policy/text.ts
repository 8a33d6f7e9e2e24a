import type { Json } from "../../receipt/json.ts";

/** The words of a table's row. */
export const words = (list: string): string[] => list.trim().split(/\s+/);

export const wordSet = (list: string): ReadonlySet<string> => new Set(words(list));

/** A table whose keys each list several names. */
export function byName<Row>(rows: Record<string, Row>): ReadonlyMap<string, Row> {
  return new Map(Object.entries(rows).flatMap(([names, row]) => words(names).map((name) => [name, row] as const)));
}

/** `*` stands for any text. Nothing is tried twice, so no pattern can make it slow. */
export function matchesWildcard(pattern: string, text: string): boolean {
  if (!pattern.includes("*")) return pattern === text;
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop() ?? "";
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of middle) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return text.length - at >= last.length && text.endsWith(last);
}

/** Matches what any of the patterns does, in any letter case. */
export const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

/** Looks a text up in a table of patterns, in any letter case. Most texts match none, which takes one search. */
export function byPattern<Value>(rows: [Value, RegExp][]): (text: string) => Value | undefined {
  const any = anyOf(...rows.map(([, pattern]) => pattern));
  const each = rows.map(([value, pattern]) => ({ value, pattern: anyOf(pattern) }));
  return (text) => (any.test(text) ? each.find(({ pattern }) => pattern.test(text))?.value : undefined);
}

/** Every string in `value`, up to about `limit` characters in all. */
export function textOf(value: Json | undefined, limit: number): string {
  if (typeof value === "string") return value.slice(0, limit);
  const [texts, pending]: [string[], (Json | undefined)[]] = [[], [value]];
  for (let at = 0, room = limit; at < pending.length && room > 0; at += 1) {
    const next = pending[at];
    if (typeof next === "string") {
      texts.push(next.slice(0, room));
      room -= next.length + 1;
    } else if (typeof next === "object" && next !== null)
      for (const member of Object.values(next)) pending.push(member);
  }
  return texts.join("\n");
}
