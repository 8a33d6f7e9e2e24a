import type { Database } from "../../store/database.ts";
import { contentAt } from "../../store/views/calls.ts";
import { titleOf } from "../../store/views/describe.ts";
import { type SessionSummary, summariesOf } from "../../store/views/session-list.ts";

export interface TitledSession extends SessionSummary {
  /** The start of its first prompt, while that is kept. */
  title: string | null;
}

/** In the order given. */
export async function titledSessions(database: Database, ids: string[]): Promise<TitledSession[]> {
  const summaries = await summariesOf(database, ids);
  const contents = await contentAt(
    database,
    summaries.flatMap(({ prompt }) => prompt ?? []),
  );
  return summaries.map((summary) => ({ ...summary, title: titleOf(contents.get(summary.prompt ?? 0)?.prompt) }));
}
