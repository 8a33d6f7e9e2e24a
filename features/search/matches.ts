// What a search means, said of one call. A store answers the same in SQL, as far as SQL can.
import { isWithin } from "../../daemon/policy/places.ts";
import type { Json } from "../../receipt/json.ts";
import { printable } from "../../receipt/text.ts";
import type { Content } from "../../receipt/types.ts";
import { appearanceOf, nameOf, remarksOn, summaryOf } from "../../store/views/describe.ts";
import { UNKNOWN } from "../../store/views/filter.ts";
import type { Call } from "../../store/views/fold.ts";
import { pathsNamedBy } from "../commands/index.ts";
import type { Search } from "./search.ts";

function textsIn(value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  return typeof value === "object" ? Object.values(value).flatMap(textsIn) : [`${value}`];
}

function hasWords(call: Call, words: string[], contents: Content[]): boolean {
  const kept = [
    call.input,
    call.error,
    call.context,
    call.cwd,
    call.hosts,
    call.found?.commits,
    call.found?.changes.map(({ path }) => path),
    call.found?.branch,
  ];
  const texts = [
    nameOf(call),
    summaryOf({ ...call, details: undefined }),
    ...textsIn(kept.map((value) => value ?? null)),
    ...contents.flatMap(({ salt: _salt, sealed: _sealed, ...members }) => textsIn(members)),
  ].flatMap((text) => [text.toLowerCase(), printable(text).toLowerCase()]);
  const isId = (word: string): boolean =>
    call.session_id?.startsWith(word) === true || word === call.correlation_id || word === call.agent;
  // Our own words count only whole, or `red` would find all that is redacted.
  const spaced = (text: string): string =>
    ` ${text
      .toLowerCase()
      .split(/[\s[\]:,]+/)
      .filter(Boolean)
      .join(" ")} `;
  const remarks = spaced([appearanceOf(call).standing, ...remarksOn({ ...call, agent_id: undefined })].join(" "));
  return words.every(
    (word) => isId(word) || remarks.includes(spaced(word)) || texts.some((text) => text.includes(word.toLowerCase())),
  );
}

/** The folders above a call's own don't count for a relative path, or `src` would find all work under `~/src`. */
function touches(call: Call, wanted: string): boolean {
  return pathsNamedBy(call).some((path) => {
    if (wanted.startsWith("/")) return isWithin(path, wanted);
    const at = `${path}/`.lastIndexOf(`/${wanted}/`);
    const above = call.cwd !== undefined && isWithin(path, call.cwd) ? call.cwd.length : 0;
    return at >= 0 && at + 1 + wanted.length >= above;
  });
}

/** The part of a search that SQL can only sieve for. */
export function matchesText(call: Call, { words = [], path }: Search, contents: Content[] = []): boolean {
  return (words.length === 0 || hasWords(call, words, contents)) && (path === undefined || touches(call, path));
}

/** What a folded call does not tell, and only a store can select by. */
type OfStore = "after" | "before" | "secret" | "gap";

const isSame = (one: string | undefined, other: string): boolean => one?.toLowerCase() === other.toLowerCase();

/**
 * For calls that are in no store. It knows only the call, so `project` goes by that call's own folder, where a store
 * takes whole sessions, and `event` by the receipt that says how the call stands.
 */
export function matches(call: Call, search: Omit<Search, OfStore>): boolean {
  const { verdict, egress = [], hosts = [UNKNOWN] } = call;
  const [time, isCall] = [Date.parse(call.time), call.call !== undefined];
  const warning = verdict?.decision === "pass" ? undefined : verdict;
  const given = <Value>(value: Value | undefined, test: (value: Value) => unknown): boolean =>
    value === undefined || Boolean(test(value));
  return (
    given(search.since, (since) => time >= since) &&
    given(search.until, (until) => time < until) &&
    given(search.session, (ids) => [ids].flat().some((id) => id === call.session_id)) &&
    given(search.calls, () => isCall) &&
    given(search.agent, (agent) => agent === call.agent) &&
    given(search.tool, (tool) => isSame(call.tool_name, tool)) &&
    given(search.event, (event) => isSame(call.event, event)) &&
    given(search.channel, (channel) => call.channels.includes(channel)) &&
    given(search.status, (status) => [call.status, call.ending].includes(status) && (isCall || search.event)) &&
    given(search.egress, (name) => (name === "any" ? egress.length > 0 : egress.includes(name))) &&
    given(search.host, (wanted) => egress.length > 0 && hosts.some((host) => isSame(host, wanted))) &&
    given(search.warned, () => warning) &&
    given(search.rule, (rule) => rule === warning?.rule) &&
    given(search.decision, (decision) => decision === warning?.decision) &&
    given(search.enforced, () => warning?.shadow === false) &&
    given(search.cause, (cause) => cause === call.missed?.cause) &&
    given(search.project, (folder) => isWithin(call.cwd ?? "", folder)) &&
    matchesText(call, search)
  );
}
