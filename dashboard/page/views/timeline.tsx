import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { counted, printable } from "../../../receipt/text.ts";
import type { Timeline } from "../../lists.ts";
import { layOut, type Subagent } from "../../timeline-layout.ts";
import { useAnswer } from "../data.ts";
import { duration, moment, projectName } from "../format.ts";
import { Await, Pager, Tiles } from "../parts/basics.tsx";
import { CallLine } from "../parts/call-line.tsx";
import { PageTitle } from "../parts/page-title.tsx";
import { type Changes, here, type Query, queryString } from "../route.ts";

function SubagentLine({ subagent, toggle }: { subagent: Subagent; toggle: () => void }): VNode {
  return (
    <button type="button" class="subagent" aria-expanded={subagent.isOpen} onClick={toggle} data-row>
      <strong>Subagent {printable(subagent.type ?? subagent.id)}</strong> {counted(subagent.calls, "call")}
    </button>
  );
}

function Rows({ calls }: Pick<Timeline, "calls">): VNode {
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => layOut(calls, closed), [calls, closed]);
  const toggle = ({ id, isOpen }: Subagent): void =>
    setClosed(new Set(isOpen ? [...closed, id] : [...closed].filter((other) => other !== id)));
  return (
    <ol class="list timeline" style={{ "--lanes": Math.max(0, ...rows.map(({ strokes }) => strokes.length)) }}>
      {rows.map((row) => (
        <li
          key={"call" in row ? row.call.sequence : row.subagent.id}
          data-depth={row.depth}
          style={{ "--depth": row.depth }}
        >
          {row.strokes.map(
            (it, lane) =>
              it && (
                <span key={lane} class={`stroke ${it.stroke}`} data-source={it.source} style={{ "--lane": lane }} />
              ),
          )}
          {"call" in row ? (
            <CallLine call={row.call} />
          ) : (
            <SubagentLine subagent={row.subagent} toggle={() => toggle(row.subagent)} />
          )}
        </li>
      ))}
    </ol>
  );
}

function Session({ timeline: { summary, calls, hasEarlier, hasLater } }: { timeline: Timeline }): VNode {
  const { id, folder, first, last } = summary;
  const link = (filters: Changes): string => queryString({ view: "calls", session: id, ...filters });
  const page = (after?: number, before?: number): string => here({ after, before });
  const isTainted = calls.some((call) => call.verdict?.taint);
  return (
    <>
      <PageTitle title={projectName(folder)}>
        <p>
          {printable(
            [folder, `${moment(first)}, for ${duration(last - first)}`, `session ${id}`].filter(Boolean).join(" · "),
          )}
        </p>
      </PageTitle>
      <Tiles
        tiles={[
          { label: "Calls", count: summary.calls, href: link({ calls: 1 }) },
          { label: "Failed", count: summary.failures, href: link({ status: "failure" }) },
          { label: "Egress", count: summary.egress, href: link({ egress: "any" }) },
          { label: "Warnings", count: summary.warnings, href: link({ warned: 1 }), tone: "warning" },
        ]}
      />
      <Pager
        links={{ "From the start": hasEarlier && page(0), Earlier: hasEarlier && page(undefined, calls[0]?.sequence) }}
      />
      <section class="card" aria-label="Timeline">
        <header>
          <h2>Timeline</h2>
          {isTainted && <span class="legend taint">A line joins a call to the untrusted result that it reused</span>}
        </header>
        <Rows calls={calls} />
      </section>
      <Pager links={{ Later: hasLater && page(calls.at(-1)?.sequence), Latest: hasLater && page() }} />
    </>
  );
}

export function SessionTimeline({ id, query: { after, before } }: { id: string; query: Query }): VNode {
  const loaded = useAnswer("timeline", { session: id, after, before });
  return <Await loaded={loaded}>{(timeline) => <Session timeline={timeline} />}</Await>;
}
