import { createContext } from "preact";
import { queryString } from "./route.ts";

/** False in the manual's verifier, which shows a session and its receipts, and has no other view to link to. */
export const HasViews = createContext(true);

/** With `at`, the call that this receipt is about is marked, in its turn. */
export function sessionLink(id: string, at?: number): string {
  return queryString({ view: "sessions", id, at });
}
