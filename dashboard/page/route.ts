// What is shown is all in the URL's query, so that it can be reloaded, bookmarked and gone back to.
import { useLayoutEffect, useState } from "preact/hooks";
import { keepPlaces, rememberPlace, returnToPlace } from "./place.ts";

export type Query = Record<string, string | undefined>;
export type Changes = Record<string, string | number | undefined>;

export function queryString(query: Changes): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return `?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`])).toString()}`;
}

export function currentQuery(): Query {
  return Object.fromEntries(new URLSearchParams(location.search));
}

/** A link to this view, with some changes. */
export function here(changes: Changes): string {
  return queryString({ ...currentQuery(), ...changes });
}

/** The drawer opens over a view, which stays where it is. A view goes to a marked call by itself. */
const viewOf = ({ receipt: _receipt, tab: _tab, at: _at, ...rest }: Query): string => queryString(rest);

export function go(href: string, how: "push" | "replace" = "push"): void {
  const before = viewOf(currentQuery());
  rememberPlace();
  history[`${how}State`](null, "", href);
  if (viewOf(currentQuery()) !== before) scrollTo(0, 0);
  dispatchEvent(new PopStateEvent("popstate"));
}

function followLink(event: MouseEvent): void {
  const href = event.target instanceof Element ? event.target.closest("a")?.getAttribute("href") : undefined;
  if (!href?.startsWith("?") || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(href);
}

/** For the page's root, which lives as long as the page does. */
export function useQuery(): Query {
  const [query, setQuery] = useState(currentQuery);
  useLayoutEffect(returnToPlace, [query]);
  useLayoutEffect(() => {
    keepPlaces();
    addEventListener("popstate", () => setQuery(currentQuery()));
    addEventListener("click", followLink);
  }, []);
  return query;
}
