// Reads the cases of bench/redaction-set, and fills their placeholders from a seed. Its README has the format.

import { createHash } from "node:crypto";
import type { Json } from "../receipt/json.ts";

export interface Case {
  group: string;
  /** The case as it is written, with its placeholders. */
  template: string;
  input: Json;
  secrets: string[];
}

const LOWER = "abcdefghijklmnopqrstuvwxyz";
const UPPER = LOWER.toUpperCase();
const DIGITS = "0123456789";
const ALPHANUMERIC = LOWER + UPPER + DIGITS;

const ALPHABETS: Record<string, string> = {
  a: ALPHANUMERIC,
  b: `${ALPHANUMERIC}+/`,
  u: `${ALPHANUMERIC}-_`,
  h: `${DIGITS}abcdef`,
  H: `${DIGITS}ABCDEF`,
  l: LOWER + DIGITS,
  U: UPPER + DIGITS,
  B: `${UPPER}234567`,
  d: DIGITS,
};

const WORDS = `autumn badger candle dragon falcon garden harbor island jungle kitten lantern maple monkey nectar orange
  pepper purple rabbit silver sunset thunder tiger velvet walnut winter yellow`.split(/\s+/);

function placeholderFiller(seed: string): (placeholder: string) => string {
  let draws = 0;
  const below = (limit: number): number =>
    createHash("sha256").update(`${seed}:${draws++}`).digest().readUInt32BE() % limit;
  const from = (alphabet: string, length: number): string =>
    Array.from({ length }, () => alphabet[below(alphabet.length)]).join("");
  const hex = (length: number): string => from(`${DIGITS}abcdef`, length);
  const word = (): string => WORDS[below(WORDS.length)] ?? "";
  const capitalised = (): string => word().replace(/^./, (first) => first.toUpperCase());
  const named: Record<string, () => string> = {
    word,
    words: () => word() + capitalised() + capitalised(),
    human: () => capitalised() + from(DIGITS, 2 + below(3)) + from("!!@#*", below(2)),
    pass: () => from(ALPHANUMERIC, 12 + below(9)),
    symbols: () => from(ALPHANUMERIC, 2) + from(`${ALPHANUMERIC}!#%*+-=?@^_~`, 12) + from(ALPHANUMERIC, 2),
    uuid: () => [hex(8), hex(4), `4${hex(3)}`, `a${hex(3)}`, hex(12)].join("-"),
    private: () => "PRIVATE KEY",
  };
  return (placeholder) => {
    const alphabet = /^.\d+$/.test(placeholder) ? ALPHABETS[placeholder.charAt(0)] : undefined;
    const value = alphabet ? from(alphabet, Number(placeholder.slice(1))) : named[placeholder]?.();
    if (value === undefined) throw new Error(`‹${placeholder}› is not a placeholder. See the set's README.`);
    return value;
  };
}

export function readCases(file: string, seed: number): Case[] {
  let group = "";
  return file
    .trim()
    .split("\n\n")
    .map((paragraph) => {
      const heading = /^=== (.*)\n/.exec(paragraph);
      group = heading?.[1] ?? group;
      const template = paragraph.slice(heading?.[0].length);
      const fill = placeholderFiller(`${seed}:${template}`);
      const filled = template
        .replace(/‹(\w+)›/g, (_, placeholder: string) => fill(placeholder))
        .replaceAll("⏎", "")
        .replaceAll("\\e[", "\x1b[");
      const secrets = Array.from(filled.matchAll(/«([^»]*)»/g), ([, secret = ""]) => secret);
      const text = filled.replace(/[«»]/g, "");
      return { group, template, secrets, input: text.startsWith("json ") ? JSON.parse(text.slice(5)) : text };
    });
}
