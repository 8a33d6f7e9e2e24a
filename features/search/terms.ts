// What a call can be found by. The index stores these same terms, so a new wording needs no change there.
import { isWithin } from "../../daemon/policy/places.ts";
import type { Json } from "../../receipt/json.ts";
import { appearanceOf, nameOf, remarksOn, summaryOf } from "../../store/views/describe.ts";
import type { Call } from "../../store/views/fold.ts";
import { pathsNamedBy } from "../commands/index.ts";
import {
  idTerm,
  LABELS,
  type Label,
  labelled,
  type Probe,
  pathTerm,
  type Query,
  spaced,
  spelledOut,
  type TermKind,
} from "./query.ts";
import type { WholeCall } from "./whole-calls.ts";

function textsIn(value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  return typeof value === "object" ? Object.values(value).flatMap(textsIn) : [`${value}`];
}

const isLook = (call: Call): boolean => call.workspace !== undefined && !call.missed;
const plainSummaryOf = (call: Call): string => summaryOf(call.details ? { ...call, details: undefined } : call);
const lookSummaries = (call: Call): string[] => (isLook(call) ? [plainSummaryOf(call)] : []);

function textsOf({ call, contents }: WholeCall): string[] {
  const { input, error, context, cwd, hosts, found } = call;
  const changes = found?.changes.map(({ path, status }) => [path, status]);
  const kept = [input, error, context, cwd, hosts, found?.commits, changes, found?.branch];
  const texts = new Set([
    nameOf(call),
    isLook(call) ? "" : plainSummaryOf(call),
    ...kept.flatMap(textsIn),
    ...contents.flatMap(({ salt: _salt, sealed: _sealed, ...members }) => textsIn(members)),
  ]);
  return [...texts].map(spelledOut);
}

function pathsOf({ call }: WholeCall): string[] {
  const { cwd = "" } = call;
  return pathsNamedBy(call).map((path) => pathTerm(path, isWithin(path, cwd) ? cwd.length : 0));
}

/** As one term, since few calls differ in these. */
function labelsOf({ call, events }: WholeCall): string[] {
  const values: Record<Label, (string | undefined)[]> = {
    agent: [call.agent],
    tool: [call.tool_name],
    event: events,
    channel: call.channels,
    status: [call.status],
  };
  return [LABELS.flatMap((label) => values[label].map((value) => labelled(label, value ?? ""))).join("")];
}

export const TERMS: Record<TermKind, (call: WholeCall) => string[]> = {
  labels: labelsOf,
  path: pathsOf,
  text: textsOf,
  ownWords: ({ call }) =>
    [[appearanceOf(call).standing, ...remarksOn(call)].join(" "), ...lookSummaries(call)].map(spaced),
  lookSummary: ({ call }) => lookSummaries(call).map(spelledOut),
  session: ({ call }) => (call.session_id === undefined ? [] : [call.session_id]),
  id: ({ call }) => [call.correlation_id, call.agent].filter((id) => id !== undefined).map(idTerm),
};

export function matches(query: Query, call: WholeCall): boolean {
  const terms: Partial<Record<TermKind, string[]>> = {};
  const finds = ({ kind, needle, test }: Probe): boolean =>
    (terms[kind] ??= TERMS[kind](call)).some((term) => term.includes(needle) && (test?.(term) ?? true));
  return query.every((probes) => probes.some(finds));
}
