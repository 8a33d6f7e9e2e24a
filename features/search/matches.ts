// What a search for text means, said of one call.
import { isWithin } from "../../daemon/policy/places.ts";
import type { Json } from "../../receipt/json.ts";
import { printable } from "../../receipt/text.ts";
import type { Content } from "../../receipt/types.ts";
import { appearanceOf, nameOf, remarksOn, summaryOf, tokensOf } from "../../store/views/describe.ts";
import type { Call } from "../../store/views/fold.ts";
import { pathsNamedBy, type RecordedCall } from "../commands/index.ts";
import type { Search } from "./search.ts";

function textsIn(value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  return typeof value === "object" ? Object.values(value).flatMap(textsIn) : [`${value}`];
}

const spaced = (text: string): string => ` ${tokensOf(text).join(" ")} `;

/** For our own words, which count only whole. */
const hasWhole = (text: string, word: string): boolean => spaced(text).includes(spaced(word));

/** With its comma, a part of a file's name is found too: a view may have cut the rest. */
export const isSaidOfLook = (summary: string, word: string): boolean =>
  hasWhole(summary, word) || (/[,;]/.test(word) && summary.toLowerCase().includes(word.toLowerCase()));

/** Recorded text is found as it is, and as a screen spells it out. */
export const spellingsOf = (text: string): string[] => [text.toLowerCase(), printable(text).toLowerCase()];

function hasWords(call: Call, words: string[], contents: Content[]): boolean {
  const summary = summaryOf({ ...call, details: undefined });
  const isLook = call.workspace !== undefined && !call.missed;
  const kept = [
    call.input,
    call.error,
    call.context,
    call.cwd,
    call.hosts,
    call.found?.commits,
    call.found?.changes.map(({ path, status }) => [path, status]),
    call.found?.branch,
  ];
  const texts = [
    nameOf(call),
    isLook ? "" : summary,
    ...textsIn(kept.map((value) => value ?? null)),
    ...contents.flatMap(({ salt: _salt, sealed: _sealed, ...members }) => textsIn(members)),
  ].flatMap(spellingsOf);
  const isId = (word: string): boolean =>
    call.session_id?.startsWith(word) === true || word === call.correlation_id || word === call.agent;
  const remarks = [appearanceOf(call).standing, ...remarksOn(call)].join(" ");
  return words.every(
    (word) =>
      isId(word) ||
      hasWhole(remarks, word) ||
      (isLook && isSaidOfLook(summary, word)) ||
      texts.some((text) => text.includes(word.toLowerCase())),
  );
}

/** The folders above a call's own don't count for a relative path, or `src` would find all work under `~/src`. */
export function touches(call: RecordedCall, wanted: string): boolean {
  return pathsNamedBy(call).some((path) => {
    if (wanted.startsWith("/")) return isWithin(path, wanted);
    const at = `${path}/`.lastIndexOf(`/${wanted}/`);
    const above = call.cwd !== undefined && isWithin(path, call.cwd) ? call.cwd.length : 0;
    return at >= 0 && at + 1 + wanted.length >= above;
  });
}

export function matchesText(call: Call, { words = [], path }: Search, contents: Content[] = []): boolean {
  return (words.length === 0 || hasWords(call, words, contents)) && (path === undefined || touches(call, path));
}
