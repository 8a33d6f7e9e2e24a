import { contentOf } from "../../store/content.ts";
import type { Database } from "../../store/database.ts";
import { withDetailsChecked } from "../../store/entries.ts";
import { entriesOfSession } from "../../store/queries/workspace.ts";
import { type Story, tellSession } from "./story.ts";

/** Diffs are not read. */
export async function readStory(database: Database, session: string): Promise<Story> {
  const entries = withDetailsChecked(await entriesOfSession(database, session));
  const withWords = entries.map(({ receipt }) => receipt).filter(({ issuer }) => !issuer.runtime.workspace);
  return tellSession(entries, await contentOf(database, withWords));
}
