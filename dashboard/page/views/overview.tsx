import type { VNode } from "preact";
import { DASHBOARD_LIMITS } from "../../limits.ts";
import type { State } from "../../state.ts";
import { useAnswer } from "../data.ts";
import { moment } from "../format.ts";
import { ActivityChart } from "../parts/activity-chart.tsx";
import { Await, Card, Empty, Marked, PageTitle, Tiles } from "../parts/basics.tsx";
import { ChainStatus } from "../parts/chain.tsx";
import { type CallsLink, EgressPanel, GapsPanel, SecretsPanel, WarningsPanel } from "../parts/panels.tsx";
import { SessionList } from "../parts/session-list.tsx";
import { barsOf, type Period, periodOf } from "../period.ts";
import { type Query, queryString } from "../route.ts";

type Span = NonNullable<State["span"]>;

function NoCalls({ period, span }: { period: Period; span: Span }): VNode {
  return period.id === "all" ? (
    <Empty title="No calls yet">
      <Marked text="They appear here as an agent works. `receipts import` brings in past work, and `receipts doctor` checks the hooks." />
    </Empty>
  ) : (
    <Empty title="No calls in this period">
      The latest receipt is of {moment(span.last)}. <a href={queryString({ period: "all" })}>Show all time</a>
    </Empty>
  );
}

export function Overview({ query, state, span }: { query: Query; state: State; span: Span }): VNode {
  const period = periodOf(query, "24h");
  const bars = barsOf(period, span);
  const activity = useAnswer("activity", { edges: [bars[0]?.since, ...bars.map((bar) => bar.until)].join() });
  const egress = useAnswer("egress", period.range);
  const findings = useAnswer("findings", period.range);
  const latest = useAnswer("sessions", { ...period.range, limit: DASHBOARD_LIMITS.latestSessions });

  const link: CallsLink = (filters) => queryString({ view: "calls", ...period.query, ...filters });
  const total = (name: "calls" | "failures"): number | undefined =>
    activity.answer?.reduce((sum, bar) => sum + bar[name], 0);
  const { warnings, secrets, gaps } = findings.answer ?? {};
  const hasOpenGaps = gaps && gaps.missed > gaps.recovered;
  const legend = (
    <span class="legend">
      <span class="dotted accent">Calls</span> <span class="dotted bad">Failed</span>
    </span>
  );
  return (
    <>
      <PageTitle title="Overview" period={period} />
      <ChainStatus state={state} />
      <Tiles
        tiles={[
          { label: "Calls", count: total("calls"), href: link({}) },
          { label: "Failed", count: total("failures"), href: link({ status: "failure" }) },
          { label: "Egress", count: egress.answer?.calls, href: link({ egress: "any" }) },
          {
            label: "Warnings",
            count: warnings?.reduce((sum, row) => sum + row.calls, 0),
            href: link({ warned: 1 }),
            tone: "warning",
          },
          { label: "Secrets", count: secrets?.length, href: link({ secrets: 1 }), tone: "warning" },
          {
            label: "Gaps",
            count: gaps?.missed,
            href: link({ event: "gap" }),
            tone: hasOpenGaps ? "warning" : undefined,
          },
        ]}
      />
      <Card title="Activity" aside={legend}>
        <Await loaded={activity}>
          {(counts) =>
            total("calls") ? <ActivityChart bars={bars} counts={counts} /> : <NoCalls period={period} span={span} />
          }
        </Await>
      </Card>
      <div class="pair">
        <Card title="Egress by host">
          <Await loaded={egress}>{(answer) => <EgressPanel egress={answer} link={link} />}</Await>
        </Card>
        <Card title="Verdicts by rule">
          <Await loaded={findings}>{(answer) => <WarningsPanel warnings={answer.warnings} link={link} />}</Await>
        </Card>
        <Card title="Secrets to rotate">
          <Await loaded={findings}>{(answer) => <SecretsPanel secrets={answer.secrets} />}</Await>
        </Card>
        <Card title="Gaps">
          <Await loaded={findings}>
            {(answer) => <GapsPanel gaps={answer.gaps} unsigned={state.unsignedGaps} link={link} />}
          </Await>
        </Card>
      </div>
      <Card
        title="Latest sessions"
        aside={<a href={queryString({ view: "sessions", ...period.query })}>All sessions</a>}
      >
        <Await loaded={latest}>{({ sessions }) => <SessionList sessions={sessions} />}</Await>
      </Card>
    </>
  );
}
