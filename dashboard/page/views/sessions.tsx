import type { VNode } from "preact";
import { counted } from "../../../receipt/text.ts";
import { DASHBOARD_LIMITS } from "../../limits.ts";
import { useAnswer } from "../data.ts";
import { Await, Pager } from "../parts/basics.tsx";
import { PageTitle } from "../parts/page-title.tsx";
import { SessionList } from "../parts/session-list.tsx";
import { periodOf } from "../period.ts";
import { here, type Query } from "../route.ts";

export function Sessions({ query }: { query: Query }): VNode {
  const period = periodOf(query, "all");
  const [limit, skip] = [DASHBOARD_LIMITS.sessions, Number(query.skip ?? 0)];
  const loaded = useAnswer("sessions", { ...period.range, agent: query.agent, limit, skip });
  return (
    <>
      <PageTitle title="Sessions" period={period} />
      <p class="total" role="status">
        {loaded.answer && counted(loaded.answer.total, "session")}
      </p>
      <div class="card">
        <Await loaded={loaded}>{({ sessions }) => <SessionList sessions={sessions} />}</Await>
      </div>
      <Pager
        links={{
          Newer: skip > 0 && here({ skip: Math.max(skip - limit, 0) || undefined }),
          Older: skip + limit < (loaded.answer?.total ?? 0) && here({ skip: skip + limit }),
        }}
      />
    </>
  );
}
