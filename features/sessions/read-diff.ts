import { type Entry, sequenceOf } from "../../receipt/types.ts";
import { contentOf } from "../../store/content.ts";
import type { Database } from "../../store/database.ts";
import { withDetailsChecked } from "../../store/entries.ts";
import { entriesOfSession } from "../../store/queries/workspace.ts";
import { commentOn, linesOfDiff } from "./diff.ts";
import { type Look, lookIn } from "./looks.ts";
import { tellSession } from "./story.ts";

/** What a session's calls changed or, with `only`, one call or one look of it. A look's lines come at a time. */
export async function* readDiff(
  database: Database,
  session: string,
  only?: Entry & { call?: number },
): AsyncGenerator<string[]> {
  const entries = withDetailsChecked(await entriesOfSession(database, session));
  const isByCall = (calls: number[]): boolean => calls.some((call) => !only || call === only.call);
  const isMeant = (look: Look): boolean => isByCall(look.calls) || look.sequence === (only && sequenceOf(only.receipt));
  for (const entry of entries) {
    const look = lookIn(entry);
    if (!look?.files || !isMeant(look)) continue;
    const content = (await contentOf(database, [entry.receipt])).get(look.sequence);
    yield linesOfDiff(look, content, entry.receipt.issuer.runtime.content_hash !== undefined);
  }
  const changes = tellSession(entries).turns.flatMap((turn) => turn.changes);
  for (const change of changes)
    if (change.reported && isByCall(change.calls)) yield [commentOn(change, "only its tool reported it")];
}
