// What a filter means, said of one folded call. A store answers the same in SQL.
import { isWithin } from "../../../daemon/policy/places.ts";
import { UNKNOWN } from "../../../store/views/filter.ts";
import type { Call } from "../../../store/views/fold.ts";
import { queryForText } from "../query.ts";
import type { Search } from "../search.ts";
import { matches as matchesQuery } from "../terms.ts";

export const matchesText = (call: Call, search: Search) =>
  matchesQuery(queryForText(search), { call, contents: [], events: [] });

/** What a folded call does not tell, and only a store can select by. */
type OfStore = "after" | "before" | "secret" | "gap";

const isSame = (one: string | undefined, other: string): boolean => one?.toLowerCase() === other.toLowerCase();

/**
 * It knows only the call, so `project` goes by that call's own folder, where a store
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
