import type { VNode } from "preact";
import { counted, printable } from "../../../receipt/text.ts";
import type { SessionSummary } from "../../../store/views/session-list.ts";
import { duration, moment, number, projectName } from "../format.ts";
import { queryString } from "../route.ts";
import { Badge, Empty } from "./basics.tsx";

export function sessionLink(id: string): string {
  return queryString({ view: "sessions", id });
}

export function SessionList({ sessions }: { sessions: SessionSummary[] }): VNode {
  if (sessions.length === 0) {
    return <Empty title="No sessions">No agent was at work in this period. Choose a longer one.</Empty>;
  }
  return (
    <ul class="list">
      {sessions.map(({ id, folder, first, last, calls, failures, egress, warnings }) => (
        <li key={id}>
          <a class="session" href={sessionLink(id)} data-row>
            <span class="project">
              <strong>{projectName(folder)}</strong> <span class="id">{printable(id.slice(0, 8))}</span>
            </span>
            <span class="when">
              {moment(first)} · {duration(last - first)}
            </span>
            <span class="badges">
              {warnings > 0 && <Badge tone="warning">{counted(warnings, "warning")}</Badge>}
              {egress > 0 && <Badge tone="accent">{`${number(egress)} egress`}</Badge>}
              {failures > 0 && <Badge>{`${number(failures)} failed`}</Badge>}
            </span>
            <span class="count">{counted(calls, "call")}</span>
          </a>
        </li>
      ))}
    </ul>
  );
}
