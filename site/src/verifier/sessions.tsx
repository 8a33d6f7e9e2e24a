// Shows what a verified file says, with the dashboard's components. A shadow root keeps their styles to themselves.
import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { HasViews } from "../../../dashboard/page/links.ts";
import { Empty, Marked } from "../../../dashboard/page/parts/basics.tsx";
import { ReceiptDrawer } from "../../../dashboard/page/parts/receipt-drawer.tsx";
import { SessionList } from "../../../dashboard/page/parts/session-list.tsx";
import { Session } from "../../../dashboard/page/session/session.tsx";
import styles from "../../../dashboard/page/styles/main.css?inline";
import type { Shown, Wanted } from "./reader.ts";
import type { WorkerMessage } from "./worker.ts";

type Place = Wanted & { tab?: string };

/** The components' links say what changes. None reaches the address bar, where a server could learn of it. */
function after(place: Place, href: string): Place {
  const link: Place & { view?: string } = Object.fromEntries(new URLSearchParams(href));
  if (link.view !== undefined) return link;
  if (link.page !== undefined || link.at !== undefined) return { id: place.id, ...link };
  return { ...place, tab: undefined, ...link };
}

function Contents({ shown: { sessions, session, problem } }: { shown: Shown }): VNode {
  if (problem !== undefined)
    return (
      <Empty title="What the file says can't be shown">
        <Marked text={problem} />
      </Empty>
    );
  if (sessions.length === 0)
    return <Empty title="No sessions">The file has no prompt or call of an agent's session.</Empty>;
  if (!session)
    return (
      <div class="card">
        <SessionList sessions={sessions} />
      </div>
    );
  return (
    <>
      {sessions.length > 1 && <a href="?view=sessions">← All sessions in the file</a>}
      <Session key={session.summary.id} session={session} />
    </>
  );
}

function Sessions({ worker }: { worker: Worker }): VNode {
  const [place, setPlace] = useState<Place>({});
  const [shown, setShown] = useState<Shown>();
  useEffect(
    () =>
      worker.addEventListener(
        "message",
        ({ data }: MessageEvent<WorkerMessage>) => "shown" in data && setShown(data.shown),
      ),
    [],
  );
  useEffect(() => worker.postMessage(place), [place]);
  const follow = (event: MouseEvent & { currentTarget: HTMLElement }): void => {
    const href = event.target instanceof Element ? event.target.closest("a")?.getAttribute("href") : undefined;
    if (!href?.startsWith("?")) return;
    event.preventDefault();
    const next = after(place, href);
    if (next.at === undefined && (next.id !== place.id || next.page !== place.page))
      event.currentTarget.scrollIntoView();
    setPlace(next);
  };
  const close = (): void => setPlace({ ...place, receipt: undefined, tab: undefined });
  return (
    <HasViews.Provider value={false}>
      <style>{styles}</style>
      <section class="embedded" aria-label="What the file says" onClick={follow} onAuxClick={follow}>
        {shown && <Contents shown={shown} />}
        {place.receipt !== undefined && (
          <ReceiptDrawer
            sequence={place.receipt}
            tab={place.tab}
            loaded={{ answer: shown?.receipt, isLoading: false }}
            onClose={close}
          />
        )}
      </section>
    </HasViews.Provider>
  );
}

export const showSessions = (root: ShadowRoot, worker: Worker): void => render(<Sessions worker={worker} />, root);
export const hideSessions = (root: ShadowRoot): void => render(null, root);
