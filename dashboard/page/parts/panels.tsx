// The panels of the overview. Each row leads to the calls that it counts.
import type { ComponentChildren, VNode } from "preact";
import type { CommitMade } from "../../../features/work/index.ts";
import { counted, printable } from "../../../receipt/text.ts";
import { whereSeen } from "../../../store/views/describe.ts";
import { UNKNOWN } from "../../../store/views/filter.ts";
import type { Egress, Gaps, Warning } from "../../../store/views/findings.ts";
import type { Secrets } from "../../../store/views/secrets.ts";
import { DASHBOARD_LIMITS } from "../../limits.ts";
import { moment, number } from "../format.ts";
import { sessionLink } from "../links.ts";
import type { Changes } from "../route.ts";
import { Badge, Empty, Marked } from "./basics.tsx";

export type CallsLink = (filters: Changes) => string;

interface Row {
  href: string;
  name: string;
  /** On a line of its own. */
  where?: string;
  note?: ComponentChildren;
  count?: number;
}

function Rows({ rows, limit = DASHBOARD_LIMITS.panelRows }: { rows: Row[]; limit?: number }): VNode {
  const shown = rows.slice(0, limit);
  const most = Math.max(...shown.map(({ count = 0 }) => count));
  return (
    <ul class="panel-rows">
      {shown.map(({ href, name, where, note, count }, at) => (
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
            {where && <span class="where">{printable(where)}</span>}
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

export function CommitsPanel({ commits }: { commits: CommitMade[] }): VNode {
  return (
    <ul class="panel-rows">
      {commits.map(({ sha, subject, session, sequence, time, after_failed_check: check }) => (
        <li key={sha}>
          <a href={sessionLink(session, sequence)} data-row>
            <code class="sha">{printable(sha.slice(0, 8))}</code>
            <span class="subject">{printable(subject)}</span>
            {check && <Badge tone="bad">after a failed check</Badge>}
            <span class="note">{moment(time)}</span>
          </a>
        </li>
      ))}
    </ul>
  );
}

export function EgressPanel({ egress, link }: { egress: Egress; link: CallsLink }): VNode {
  if (egress.calls === 0) return <Empty title="No egress">No call pushed, published or used the network.</Empty>;
  const rows = egress.hosts.map(({ host, calls, failures }) => ({
    href: link({ host: host ?? UNKNOWN }),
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
    href: link({ rule, decision }),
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

export function SecretsPanel({ secrets, erased, link, limit }: Secrets & { link: CallsLink; limit?: number }): VNode {
  if (secrets.length + erased === 0) return <Empty title="No secrets seen">The redactor found no credential.</Empty>;
  const rows = secrets.map((secret) => ({
    href: link({ secret: secret.fingerprint }),
    name: secret.kind,
    where: whereSeen(secret),
    note: moment(secret.last),
    count: secret.calls,
  }));
  return (
    <>
      <Rows rows={rows} limit={limit} />
      {erased > 0 && (
        <p class="advice">
          Secrets were seen in <a href={link({ secret: UNKNOWN })}>{counted(erased, "call")}</a> whose details are
          erased or left out, so it is not known which.
        </p>
      )}
    </>
  );
}

export function GapsPanel({ gaps, unsigned, link }: { gaps: Gaps; unsigned: number; link: CallsLink }): VNode {
  if (gaps.missed + unsigned === 0) return <Empty title="No gaps">No event is known to have been missed.</Empty>;
  const rows = gaps.causes.map(({ cause, missed, recovered }) => ({
    href: link({ cause }),
    name: cause,
    note:
      recovered === missed ? (
        <Badge tone="good">recovered</Badge>
      ) : (
        <Badge tone="warning">{`${number(missed - recovered)} not recovered`}</Badge>
      ),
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
