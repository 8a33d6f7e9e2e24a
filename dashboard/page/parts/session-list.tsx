import type { VNode } from "preact";
import type { TitledSession } from "../../../features/work/index.ts";
import { counted, printable } from "../../../receipt/text.ts";
import { number, period, projectName, sessionTitle } from "../format.ts";
import { sessionLink } from "../links.ts";
import { Badge, Empty } from "./basics.tsx";

export function SessionList({ sessions }: { sessions: TitledSession[] }): VNode {
  if (sessions.length === 0) {
    return <Empty title="No sessions">No agent was at work in this period. Choose a longer one.</Empty>;
  }
  return (
    <ul class="list">
      {sessions.map(({ id, title, agent, folder, first, last, calls, failures, egress, warnings }) => (
        <li key={id}>
          <a class="session" href={sessionLink(id)} data-row>
            <span class="project">
              <strong>{sessionTitle({ id, title, folder })}</strong>
              <span class="when">
                {printable(
                  [title !== null && folder !== null && projectName(folder), agent, period(first, last), id.slice(0, 8)]
                    .filter(Boolean)
                    .join(" · "),
                )}
              </span>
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
