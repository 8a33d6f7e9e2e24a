import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { State } from "../../source.ts";
import { currentQuery, go, here, type Query, queryString } from "../route.ts";

const VIEWS = { Overview: undefined, Sessions: "sessions", Calls: "calls", Lessons: "lessons" };
const TYPING_PAUSE_MS = 200;

function searchFor(q: string): void {
  if (currentQuery().view === "calls") go(here({ q, below: undefined, calls: undefined }), "replace");
  else go(queryString({ view: "calls", q }));
}

function SearchBox({ q = "" }: { q?: string }): VNode {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number | undefined>(undefined);
  // The URL leads, except while someone is typing.
  useEffect(() => {
    if (input.current && timer.current === undefined) input.current.value = q;
  }, [q]);
  const searchAfter = (ms: number): void => {
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => {
      timer.current = undefined;
      searchFor(input.current?.value ?? "");
    }, ms);
  };
  return (
    <search>
      <input
        ref={input}
        type="search"
        aria-label="Search calls"
        placeholder="Search prompts, commands, paths, hosts"
        spellcheck={false}
        onInput={() => searchAfter(TYPING_PAUSE_MS)}
        onKeyDown={({ key }) => key === "Enter" && searchAfter(0)}
      />
      <kbd aria-hidden="true">/</kbd>
    </search>
  );
}

export function Header({ query, state }: { query: Query; state: State | undefined }): VNode {
  const { period, since, until, agent } = query;
  return (
    <header class="top">
      <a class="brand" href="?">
        <img src="icon.svg" alt="" width="22" height="22" />
        Receipts
      </a>
      <nav aria-label="Views">
        {Object.entries(VIEWS).map(([label, view]) => (
          <a
            key={label}
            href={queryString({ view, period, since, until, agent, calls: view === "calls" ? 1 : undefined })}
            aria-current={view === query.view && "page"}
          >
            {label}
          </a>
        ))}
      </nav>
      <SearchBox q={query.q} />
      {state?.home && (
        <span class={`daemon dotted ${state.home.daemonRuns ? "good" : "warning"}`} role="status">
          {state.home.daemonRuns ? "Daemon running" : "Daemon stopped"}
        </span>
      )}
    </header>
  );
}
