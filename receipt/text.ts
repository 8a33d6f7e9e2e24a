// Text for people, in a terminal or a page.

/** Controls, which a terminal would obey, and the invisible characters that reorder or hide text. */
const UNSAFE = /[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]/g;
const NAMED = new Map([
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
]);

function escaped(character: string): string {
  return NAMED.get(character) ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** One line of inert text. Applied to JSON text of one line, it leaves the same JSON value. */
export function printable(text: string): string {
  return text.replace(UNSAFE, escaped);
}

export function shortened(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, width - 1).toWellFormed()}…`;
}

/** `toLocaleString` would load the tables of a locale, which takes a fifth as long as a small command. */
export const withCommas = (count: number): string => `${count}`.replace(/\B(?=(?:\d{3})+$)/g, ",");

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function counted(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
}
