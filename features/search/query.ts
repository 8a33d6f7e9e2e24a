// What a search looks for. A call has terms of several kinds, which `terms.ts` works out and the index stores.
import { sha256 } from "../../receipt/primitives.ts";
import { printable } from "../../receipt/text.ts";
import type { Search } from "./search.ts";

export const TERM_KINDS = ["labels", "path", "text", "ownWords", "lookSummary", "session", "id"] as const;
export type TermKind = (typeof TERM_KINDS)[number];

/** Finds a term of its kind that contains the needle, and passes the test if there is one. */
export interface Probe {
  kind: TermKind;
  needle: string;
  test?: (term: string) => boolean;
}

/** A call matches if, of each list, one probe finds one of its terms. */
export type Query = Probe[][];

/** The filters that SQL has no index for. The search index only narrows by them, and SQL has the last word. */
export const LABELS = ["agent", "tool", "event", "channel", "status"] as const;
export type Label = (typeof LABELS)[number];

export const labelled = (label: Label, value: string): string => ` ${label}=${value.toLowerCase()} `;

/** As on a screen. A word is spelled out too, so recorded text is found both as it is and as it is shown. */
export const spelledOut = (text: string): string => printable(text).toLowerCase();

/** Our own words count only whole, or `red` would find all that is redacted. So each stands between spaces. */
export const spaced = (text: string): string => ` ${(text.toLowerCase().match(/[^\s[\]:,;]+/g) ?? []).join(" ")} `;

/** An id counts only whole, and takes a third of the room as a digest. */
export const idTerm = (id: string): string => sha256(id).slice(0, 12);

/** `own` is the length of the call's folder, if the path lies in that. */
export const pathTerm = (path: string, own: number): string => `${own} ${path}/`;

/** The folders above a call's own don't count for a relative path, or `src` would find all work under `~/src`. */
function probeForPath(path: string): Probe {
  if (path.startsWith("/")) {
    const needle = path === "/" ? path : `${path}/`;
    return { kind: "path", needle, test: (term) => term.startsWith(needle, term.indexOf(" ") + 1) };
  }
  const needle = `/${path}/`;
  const endIn = (term: string): number => term.lastIndexOf(needle) - term.indexOf(" ") + path.length;
  return { kind: "path", needle, test: (term) => endIn(term) >= Number.parseInt(term, 10) };
}

function probesForWord(word: string): Probe[] {
  const needle = spelledOut(word);
  const probes: Probe[] = [
    { kind: "text", needle },
    { kind: "ownWords", needle: spaced(word) },
    { kind: "session", needle: word, test: (id) => id.startsWith(word) },
    { kind: "id", needle: idTerm(word) },
  ];
  // With its comma, a part of a file's name is found too: a view may have cut the rest.
  return /[,;]/.test(word) ? [...probes, { kind: "lookSummary", needle }] : probes;
}

export function queryForText({ words = [], path }: Search): Query {
  // A long word is likely to be rare, and then spares looking for the others.
  const longestFirst = [...new Set(words)].sort((one, other) => other.length - one.length);
  return [...(path === undefined ? [] : [[probeForPath(path)]]), ...longestFirst.map(probesForWord)];
}

export function queryForLabels(search: Search): Query {
  return LABELS.flatMap((label) => {
    const value = search[label];
    // An unobserved call is a pending one, which SQL tells apart.
    return value === undefined || (label === "status" && value === "unobserved")
      ? []
      : [[{ kind: "labels", needle: labelled(label, value) }]];
  });
}
