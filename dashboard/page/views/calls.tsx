import { Fragment, type VNode } from "preact";
import { printable } from "../../../receipt/text.ts";
import { EGRESS_CLASSES, STATUSES } from "../../../receipt/types.ts";
import type { CallRow } from "../../call-row.ts";
import { useAnswer } from "../data.ts";
import { date } from "../format.ts";
import { Await, Empty, Pager, PageTitle } from "../parts/basics.tsx";
import { CallLine } from "../parts/call-line.tsx";
import { periodOf } from "../period.ts";
import { type Changes, go, here, type Query, queryString } from "../route.ts";

const CHOICES = [
  { name: "status", label: "Status", values: STATUSES },
  { name: "egress", label: "Egress", values: ["any", ...EGRESS_CLASSES] },
];
const SWITCHES = [
  { name: "warned", label: "Warnings", value: "1" },
  { name: "secrets", label: "Secrets", value: "1" },
  { name: "event", label: "Gaps", value: "gap" },
];
/** Set by links from other views, and taken off here. */
const CHIPS = ["session", "tool", "host", "rule"];

const filtered = (changes: Changes): string => here({ ...changes, before: undefined });

function Filters({ query }: { query: Query }): VNode {
  return (
    <div class="filters">
      {CHOICES.map(({ name, label, values }) => (
        <select
          key={name}
          class={`button ${query[name] ? "on" : ""}`}
          aria-label={label}
          value={query[name] ?? ""}
          onChange={({ currentTarget }) => go(filtered({ [name]: currentTarget.value }))}
        >
          <option value="">{label}</option>
          {values.map((value) => (
            <option key={value} value={value}>{`${label}: ${value}`}</option>
          ))}
        </select>
      ))}
      {SWITCHES.map(({ name, label, value }) => {
        const isOn = query[name] === value;
        const toggle = (): void => go(filtered({ [name]: isOn ? undefined : value }));
        return (
          <button key={name} type="button" class={`button ${isOn ? "on" : ""}`} aria-pressed={isOn} onClick={toggle}>
            {label}
          </button>
        );
      })}
      {CHIPS.filter((name) => query[name]).map((name) => (
        <a key={name} class="button on chip" href={filtered({ [name]: undefined })} title="Remove this filter">
          {printable(`${name}: ${query[name]}`)}
        </a>
      ))}
    </div>
  );
}

function Results({ calls }: { calls: CallRow[] }): VNode {
  if (calls.length === 0) {
    return (
      <Empty title="Nothing matches">
        A search reads the arguments, errors and hosts that are kept, not file contents or results.{" "}
        <a href={queryString({ view: "calls" })}>Clear the search and filters</a>
      </Empty>
    );
  }
  const dates = calls.map((call) => date(call.time));
  return (
    <ul class="list">
      {calls.map((call, at) => (
        <Fragment key={call.sequence}>
          {dates[at] !== dates[at - 1] && <li class="day">{dates[at]}</li>}
          <li>
            <CallLine call={call} withSession />
          </li>
        </Fragment>
      ))}
    </ul>
  );
}

export function Calls({ query }: { query: Query }): VNode {
  const period = periodOf(query, "all");
  const names = ["q", "before", ...CHIPS, ...[...CHOICES, ...SWITCHES].map(({ name }) => name)];
  const loaded = useAnswer("calls", {
    ...Object.fromEntries(names.map((name) => [name, query[name]])),
    ...period.range,
  });
  const older = loaded.answer?.older;
  return (
    <>
      <PageTitle title="Calls" period={period} />
      <Filters query={query} />
      <div class="card">
        <Await loaded={loaded}>{({ calls }) => <Results calls={calls} />}</Await>
      </div>
      <Pager
        links={{
          Newest: query.before !== undefined && filtered({}),
          Older: older !== undefined && here({ before: older }),
        }}
      />
    </>
  );
}
