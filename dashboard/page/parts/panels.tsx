// The panels of the overview. Each row leads to the calls that it counts.
import type { ComponentChildren, VNode } from "preact";
import { counted, printable } from "../../../receipt/text.ts";
import type { Gaps } from "../../../store/views/counts.ts";
import type { Egress, Warning } from "../../../store/views/judged.ts";
import type { Secret } from "../../../store/views/secrets.ts";
import { DASHBOARD_LIMITS } from "../../limits.ts";
import { moment, number } from "../format.ts";
import { type Changes, here } from "../route.ts";
import { Badge, Empty, Marked } from "./basics.tsx";

export type CallsLink = (filters: Changes) => string;

interface Row {
  href: string;
  name: string;
  note?: ComponentChildren;
  count?: number;
}

function Rows({ rows }: { rows: Row[] }): VNode {
  const shown = rows.slice(0, DASHBOARD_LIMITS.panelRows);
  const most = Math.max(...shown.map(({ count = 0 }) => count));
  return (
    <ul class="panel-rows">
      {shown.map(({ href, name, note, count }, at) => (
        <li key={at}>
          <a href={href} data-row>
            <span class="name">{printable(name)}</span>
            <span class="note">{note}</span>
            {count !== undefined && (
              <>
                <span class="meter" style={{ "--share": `${(100 * count) / most}%` }} />
                <span class="count">{number(count)}</span>
              </>
            )}
          </a>
        </li>
      ))}
      {rows.length > shown.length && (
        <li class="rest">
          <Marked text={`And ${number(rows.length - shown.length)} more, which \`receipts report --json\` lists.`} />
        </li>
      )}
    </ul>
  );
}

export function EgressPanel({ egress, link }: { egress: Egress; link: CallsLink }): VNode {
  if (egress.calls === 0) return <Empty title="No egress">No call pushed, published or used the network.</Empty>;
  const rows = egress.hosts.map(({ host, calls, failures }) => ({
    href: link(host === null ? { egress: "any" } : { host }),
    name: host ?? "(host not known)",
    note: failures > 0 && `${number(failures)} failed`,
    count: calls,
  }));
  return (
    <>
      <div class="classes">
        {egress.classes.map(({ class: name, calls }) => (
          <a key={name} class={`badge ${name === "network" ? "plain" : "accent"}`} href={link({ egress: name })}>
            {name} <strong>{number(calls)}</strong>
          </a>
        ))}
      </div>
      <Rows rows={rows} />
    </>
  );
}

export function WarningsPanel({ warnings, link }: { warnings: Warning[]; link: CallsLink }): VNode {
  if (warnings.length === 0) return <Empty title="No warnings">No rule asked about a call or denied one.</Empty>;
  const rows = warnings.map(({ rule, decision, calls, enforced }) => ({
    href: link({ rule, warned: 1 }),
    name: rule,
    note: (
      <>
        {enforced > 0 && enforced < calls && `${number(enforced)} enforced `}
        <Badge tone={decision === "deny" ? "bad" : "warning"}>{enforced > 0 ? decision : `would ${decision}`}</Badge>
      </>
    ),
    count: calls,
  }));
  return <Rows rows={rows} />;
}

export function SecretsPanel({ secrets }: { secrets: Secret[] }): VNode {
  if (secrets.length === 0) return <Empty title="No secrets seen">The redactor found no credential.</Empty>;
  const rows = secrets.map(({ kind, files, places, last, last_sequence: receipt }) => ({
    href: here({ receipt }),
    name: kind,
    note: `${printable(files[0] ?? places[0] ?? "")} · ${moment(last)}`,
  }));
  return <Rows rows={rows} />;
}

export function GapsPanel({ gaps, unsigned, link }: { gaps: Gaps; unsigned: number; link: CallsLink }): VNode {
  if (gaps.missed + unsigned === 0) return <Empty title="No gaps">No event is known to have been missed.</Empty>;
  const rows = gaps.causes.map(({ cause, missed, recovered }) => ({
    href: link({ event: "gap" }),
    name: cause,
    note: `${number(recovered)} recovered`,
    count: missed,
  }));
  const advice = [
    unsigned > 0 && `${counted(unsigned, "missed event")} in the journal will be signed once the daemon runs.`,
    gaps.missed > gaps.recovered && "`receipts reconcile` looks for missed calls in the transcripts.",
  ];
  return (
    <>
      <Rows rows={rows} />
      <p class="advice">
        <Marked text={advice.filter(Boolean).join(" ")} />
      </p>
    </>
  );
}
