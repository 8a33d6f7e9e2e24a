import type { VNode } from "preact";
import { counted } from "../../../receipt/text.ts";
import { useAnswer } from "../data.ts";
import { Await } from "../parts/basics.tsx";
import { PageTitle } from "../parts/page-title.tsx";
import { type CallsLink, SecretsPanel } from "../parts/panels.tsx";
import { periodOf } from "../period.ts";
import { type Query, queryString } from "../route.ts";

export function Secrets({ query }: { query: Query }): VNode {
  const [period, { agent }] = [periodOf(query, "all"), query];
  const loaded = useAnswer("secrets", { ...period.range, agent });
  const link: CallsLink = (filters) => queryString({ view: "calls", ...period.query, agent, ...filters });
  return (
    <>
      <PageTitle title="Secrets to rotate" period={period} />
      <p class="total" role="status">
        {loaded.answer && counted(loaded.answer.secrets.length, "secret")}
      </p>
      <div class="card whole">
        <Await loaded={loaded}>
          {(answer) => <SecretsPanel {...answer} link={link} limit={answer.secrets.length} />}
        </Await>
      </div>
    </>
  );
}
