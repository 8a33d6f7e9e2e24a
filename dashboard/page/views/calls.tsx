import { Fragment, type VNode } from "preact";
import { counted, printable } from "../../../receipt/text.ts";
import { EGRESS_CLASSES } from "../../../receipt/types.ts";
import { CALL_STATUSES } from "../../../store/views/filter.ts";
import type { CallRow } from "../../call-row.ts";
import { useAnswer } from "../data.ts";
import { date } from "../format.ts";
import { Await, Empty, Pager } from "../parts/basics.tsx";
import { CallLine } from "../parts/call-line.tsx";
import { PageTitle } from "../parts/page-title.tsx";
import { periodOf } from "../period.ts";
import { type Changes, go, here, type Query, queryString } from "../route.ts";

const CHOICES = [
  { name: "status", label: "Status", values: CALL_STATUSES },
  { name: "egress", label: "Egress", values: ["any", ...EGRESS_CLASSES] },
];
const SWITCHES = [
  { name: "warned", label: "Warnings", value: "1" },
  { name: "secret", label: "Secrets", value: "any" },
  { name: "gap", label: "Gaps", value: "any" },
  { name: "calls", label: "Calls only", value: "1" },
];
/** Set by links from other views, and taken off here. */
const CHIPS = ["session", "path", "tool", "event", "host", "rule", "decision", "enforced", "secret", "gap", "cause"];
const NAMES = ["agent", ...CHIPS, ...[...CHOICES, ...SWITCHES].map(({ name }) => name)];

const MAY_BE_PATH = /^[^\s":]*[./][^\s":]+$/;

const filtered = (changes: Changes): string => here({ ...changes, below: undefined });

function nounOf({ gap, cause, calls, status, egress, host, warned, rule }: Query): string {
  if (gap ?? cause) return "gap";
  return (calls ?? status ?? egress ?? host ?? warned ?? rule) ? "call" : "result";
}

/** Asked for only where one page does not hold all, since a search for text has to read the store again for it. */
function Total({ search, noun }: { search: Changes; noun: string }): VNode {
  const { answer, isLoading } = useAnswer("total", search);
  return (
    <>{answer && !isLoading ? `${answer.isMore ? "More than " : ""}${counted(answer.total, noun)}` : "Counting…"}</>
  );
}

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
        const toggle = (): void =>
          go(filtered({ [name]: isOn ? undefined : value, ...(name === "gap" && { calls: undefined }) }));
        return (
          <button key={name} type="button" class={`button ${isOn ? "on" : ""}`} aria-pressed={isOn} onClick={toggle}>
            {label}
          </button>
        );
      })}
      {CHIPS.filter((name) => query[name] && query[name] !== "any").map((name) => (
        <a key={name} class="button on chip" href={filtered({ [name]: undefined })} title="Remove this filter">
          {printable(`${name}: ${query[name]}`)}
        </a>
      ))}
      {MAY_BE_PATH.test(query.q ?? "") && (
        <a class="button" href={filtered({ q: undefined, path: query.q })}>
          Calls that touched this path
        </a>
      )}
    </div>
  );
}

function Results({ calls }: { calls: CallRow[] }): VNode {
  if (calls.length === 0) {
    return (
      <Empty title="Nothing matches">
        A search reads the prompts, commands, paths, errors and hosts that are kept, and not what a tool returned.{" "}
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
  const search = { ...Object.fromEntries(NAMES.map((name) => [name, query[name]])), words: query.q, ...period.range };
  const loaded = useAnswer("calls", { ...search, below: query.below });
  const { calls, older } = loaded.answer ?? {};
  const noun = nounOf(query);
  return (
    <>
      <PageTitle title="Calls" period={period} />
      <Filters query={query} />
      <p class="total" role="status">
        {calls &&
          !loaded.isLoading &&
          (older || query.below ? <Total search={search} noun={noun} /> : counted(calls.length, noun))}
      </p>
      <div class="card">
        <Await loaded={loaded}>{(answer) => <Results calls={answer.calls} />}</Await>
      </div>
      <Pager
        links={{
          Newest: query.below !== undefined && filtered({}),
          Older: older !== undefined && here({ below: older.join() }),
        }}
      />
    </>
  );
}
