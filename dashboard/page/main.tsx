import { render, type VNode } from "preact";
import type { State } from "../source.ts";
import { useAnswer, useStoreState } from "./data.ts";
import { onKey } from "./keyboard.ts";
import { Alert, Empty, Marked } from "./parts/basics.tsx";
import { BrokenChain, FileStatus, Missing } from "./parts/chain.tsx";
import { Header } from "./parts/header.tsx";
import { ReceiptDrawer } from "./parts/receipt-drawer.tsx";
import { go, here, type Query, useQuery } from "./route.ts";
import { Calls } from "./views/calls.tsx";
import { Lessons } from "./views/lessons.tsx";
import { Overview } from "./views/overview.tsx";
import { Secrets } from "./views/secrets.tsx";
import { SessionView } from "./views/session.tsx";
import { Sessions } from "./views/sessions.tsx";

function View({ query, state }: { query: Query; state: State }): VNode | null {
  if (state.problem !== undefined) return <Alert title="The store can't be read">{state.problem}</Alert>;
  if (!state.span) {
    if (state.home?.unsignedGaps) return null;
    return (
      <Empty title="Nothing is recorded yet">
        <Marked text="Run `receipts setup` to start recording, and `receipts import` to bring in past work. This page fills as receipts come." />
      </Empty>
    );
  }
  if (query.view === "calls") return <Calls query={query} />;
  if (query.view === "secrets") return <Secrets query={query} />;
  if (query.view === "lessons") return <Lessons />;
  if (query.view !== "sessions") return <Overview query={query} state={state} span={state.span} />;
  return query.id === undefined ? <Sessions query={query} /> : <SessionView key={query.id} query={query} />;
}

function Receipt({ sequence, tab }: { sequence: string; tab: string | undefined }): VNode {
  const close = (): void => go(here({ receipt: undefined, tab: undefined }));
  return <ReceiptDrawer sequence={sequence} tab={tab} loaded={useAnswer("receipt", { sequence })} onClose={close} />;
}

function App(): VNode {
  const query = useQuery();
  const { answer: state, error } = useStoreState();
  return (
    <>
      <a class="skip" href="#main">
        Skip to the content
      </a>
      <Header query={query} state={error === undefined ? state : undefined} />
      <main id="main">
        {error !== undefined && <Alert title="This page is no longer live">{error}</Alert>}
        {state?.home && <BrokenChain chain={state.home.chain} />}
        {state?.home && <Missing {...state.home} />}
        {state?.file && <FileStatus {...state.file} />}
        {state && <View query={query} state={state} />}
      </main>
      {state && query.receipt !== undefined && <Receipt sequence={query.receipt} tab={query.tab} />}
    </>
  );
}

addEventListener("keydown", onKey);
render(<App />, document.body);
