import type { ComponentChildren, VNode } from "preact";
import { printable } from "../../../receipt/text.ts";
import { useAnswer } from "../data.ts";
import { moment } from "../format.ts";
import { PERIODS, type Period } from "../period.ts";
import { currentQuery, go, here } from "../route.ts";

const FIRST_PAGE = { below: undefined, skip: undefined };
const NO_PERIOD = { ...FIRST_PAGE, period: undefined, since: undefined, until: undefined };

/** Shown only where there is a choice. */
function AgentChoice(): VNode | null {
  const { agent } = currentQuery();
  const agents = [...new Set([...(useAnswer("agents").answer ?? []), agent ?? []].flat())];
  if (agents.length < 2 && agent === undefined) return null;
  return (
    <select
      class={`button ${agent ? "on" : ""}`}
      aria-label="Agent"
      value={agent ?? ""}
      onChange={({ currentTarget }) => go(here({ ...FIRST_PAGE, agent: currentTarget.value }))}
    >
      <option value="">All agents</option>
      {agents.map((id) => (
        <option key={id} value={id}>
          {printable(id)}
        </option>
      ))}
    </select>
  );
}

/** With a `period`, it has the controls that narrow a view. */
export function PageTitle(props: { title: string; period?: Period; children?: ComponentChildren }): VNode {
  const { title, period, children } = props;
  document.title = `${title} · Receipts`;
  const { since = 0, until } = period?.range ?? {};
  return (
    <div class="page-title">
      <h1>{title}</h1>
      {children}
      {period && <AgentChoice />}
      {period && (
        <nav class="segments" aria-label="Period">
          {until !== undefined && <span aria-current="true">{`${moment(since)} to ${moment(until)}`}</span>}
          {PERIODS.map(({ id, label }) => (
            <a key={id} href={here({ ...NO_PERIOD, period: id })} aria-current={id === period.id}>
              {label}
            </a>
          ))}
        </nav>
      )}
    </div>
  );
}
