import type { VNode } from "preact";
import { DASHBOARD_LIMITS } from "../../limits.ts";
import type { State } from "../../source.ts";
import { useAnswer } from "../data.ts";
import { moment, number } from "../format.ts";
import { ActivityChart } from "../parts/activity-chart.tsx";
import { Await, Card, Empty, Marked, Tiles } from "../parts/basics.tsx";
import { ChainStatus } from "../parts/chain.tsx";
import { PageTitle } from "../parts/page-title.tsx";
import { type CallsLink, CommitsPanel, EgressPanel, GapsPanel, SecretsPanel, WarningsPanel } from "../parts/panels.tsx";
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
  const period = periodOf(query, state.file ? "all" : "24h");
  const bars = barsOf(period, span);
  const { agent } = query;
  const scope = { ...period.range, agent };
  const activity = useAnswer("activity", { agent, edges: [bars[0]?.since, ...bars.map((bar) => bar.until)].join() });
  const latest = useAnswer("sessions", { ...scope, limit: DASHBOARD_LIMITS.latestSessions });
  const egress = useAnswer("egress", scope);
  const findings = useAnswer("findings", scope);
  const commits = useAnswer("commits", scope);
  const secrets = useAnswer("secrets", scope);

  const link: CallsLink = (filters) => queryString({ view: "calls", ...period.query, agent, ...filters });
  const total = (name: "calls" | "failures"): number | undefined =>
    activity.answer?.[name].reduce((sum, count) => sum + count, 0);
  const { warnings, gaps } = findings.answer ?? {};
  const hasOpenGaps = gaps && gaps.missed > gaps.recovered;
  const unsigned = state.home?.unsignedGaps ?? 0;
  const legend = (
    <span class="legend">
      <span class="dotted accent">Calls</span> <span class="dotted bad">Failed</span>
    </span>
  );
  return (
    <>
      <PageTitle title="Overview" period={period} />
      {state.home && <ChainStatus chain={state.home.chain} receipts={state.receipts} />}
      <Tiles
        tiles={[
          { label: "Sessions", count: latest.answer?.total, href: link({ view: "sessions" }) },
          { label: "Calls", count: total("calls"), href: link({ calls: 1 }) },
          { label: "Failed", count: total("failures"), href: link({ status: "failure" }) },
          { label: "Egress", count: egress.answer?.calls, href: link({ egress: "any" }) },
          {
            label: "Warnings",
            count: warnings?.reduce((sum, row) => sum + row.calls, 0),
            href: link({ warned: 1 }),
            tone: "warning",
          },
          {
            label: "Secrets",
            count: secrets.answer?.secrets.length,
            href: link({ view: "secrets" }),
            tone: "warning",
            note: secrets.answer?.erased ? "and others, with no details" : undefined,
          },
          {
            label: "Gaps",
            count: gaps?.missed,
            href: link({ gap: "any" }),
            tone: hasOpenGaps ? "warning" : undefined,
            note:
              unsigned > 0
                ? `and ${number(unsigned)} not signed yet`
                : gaps?.missed && !hasOpenGaps
                  ? "all recovered"
                  : undefined,
          },
        ]}
      />
      <Card title="Latest sessions" aside={<a href={link({ view: "sessions" })}>All sessions</a>}>
        <Await loaded={latest}>{({ sessions }) => <SessionList sessions={sessions} />}</Await>
      </Card>
      {commits.answer && commits.answer.length > 0 && (
        <Card title="Latest commits">
          <CommitsPanel commits={commits.answer} />
        </Card>
      )}
      <Card title="Activity" aside={legend}>
        <Await loaded={activity}>
          {(counts) =>
            total("calls") ? (
              <ActivityChart bars={bars} counts={counts} link={link} />
            ) : (
              <NoCalls period={period} span={span} />
            )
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
          <Await loaded={secrets}>{(answer) => <SecretsPanel {...answer} link={link} />}</Await>
        </Card>
        <Card title="Gaps">
          <Await loaded={findings}>
            {(answer) => <GapsPanel gaps={answer.gaps} unsigned={unsigned} link={link} />}
          </Await>
        </Card>
      </div>
    </>
  );
}
