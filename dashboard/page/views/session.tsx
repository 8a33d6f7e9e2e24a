import type { VNode } from "preact";
import { useAnswer } from "../data.ts";
import { sessionTitle } from "../format.ts";
import { Await } from "../parts/basics.tsx";
import type { Query } from "../route.ts";
import { Session } from "../session/session.tsx";

export function SessionView({ query: { id, page, at } }: { query: Query }): VNode {
  const loaded = useAnswer("session", { id, page, at });
  if (loaded.answer) document.title = `${sessionTitle(loaded.answer.summary)} · Receipts`;
  return <Await loaded={loaded}>{(session) => <Session session={session} />}</Await>;
}
