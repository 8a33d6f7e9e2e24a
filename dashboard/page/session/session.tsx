// A session, turn by turn. The dashboard and the manual's verifier both show it, so it asks no server.
import type { VNode } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { counted, printable } from "../../../receipt/text.ts";
import type { SessionPage } from "../../session/page.ts";
import { period, sessionTitle } from "../format.ts";
import { HasViews } from "../links.ts";
import { Empty, Pager } from "../parts/basics.tsx";
import { isReturning } from "../place.ts";
import { type Changes, here, queryString } from "../route.ts";
import { Outcome } from "./outcome.tsx";
import { Turn } from "./turn.tsx";

function Figures({ summary: { id, calls, failures, egress, warnings } }: Pick<SessionPage, "summary">): VNode {
  const hasViews = useContext(HasViews);
  const figures: [count: number, label: string, tone: string, filter: Changes][] = [
    [calls, counted(calls, "call"), "plain", { calls: 1 }],
    [failures, `${failures.toLocaleString("en")} failed`, "bad", { status: "failure" }],
    [egress, `${egress.toLocaleString("en")} egress`, "accent", { egress: "any" }],
    [warnings, counted(warnings, "warning"), "warning", { warned: 1 }],
  ];
  return (
    <p class="badges figures">
      {figures
        .filter(([count], at) => count > 0 || at === 0)
        .map(([, label, tone, filter]) => (
          <a
            key={label}
            class={`badge ${tone}`}
            href={hasViews ? queryString({ view: "calls", session: id, ...filter }) : undefined}
          >
            {label}
          </a>
        ))}
    </p>
  );
}

function Pages({ page, pages }: SessionPage): VNode {
  const to = (other: number): string | false =>
    other !== page && other >= 1 && other <= pages && here({ page: other, at: undefined });
  return (
    <Pager
      links={{
        First: page > 2 && to(1),
        Earlier: to(page - 1),
        Later: to(page + 1),
        Latest: page < pages - 1 && to(pages),
      }}
    >
      {`Page ${page} of ${pages}`}
    </Pager>
  );
}

export function Session({ session }: { session: SessionPage }): VNode {
  const { summary, branch, turns, marked, page } = session;
  const story = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!isReturning()) story.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "center" });
  }, [page, marked.join()]);
  const place = [summary.folder, branch && `on ${branch}`].filter(Boolean).join(" ");
  return (
    <>
      <header class="session-title">
        <h1>{sessionTitle(summary)}</h1>
        <p title={printable(`Session ${summary.id}`)}>
          {printable(
            [summary.agent, place, period(summary.first, summary.last), summary.id.slice(0, 8)]
              .filter(Boolean)
              .join(" · "),
          )}
        </p>
        <Figures summary={summary} />
      </header>
      <div class="session-body">
        <Outcome session={session} />
        <div class="story" ref={story}>
          <Pages {...session} />
          {turns.map((turn) => (
            <Turn key={turn.sequence} turn={turn} session={session} />
          ))}
          {turns.length === 0 && <Empty title="Nothing was asked or done here">It has no prompt and no call.</Empty>}
          <Pages {...session} />
        </div>
      </div>
    </>
  );
}
