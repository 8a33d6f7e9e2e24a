import { daemonStatus } from "../../daemon/lifecycle/process.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { canonical } from "../../receipt/canonical.ts";
import { checkLayers } from "../../receipt/layers.ts";
import { type Entry, sequenceOf } from "../../receipt/types.ts";
import { contentOf } from "../../store/content.ts";
import type { Database } from "../../store/database.ts";
import { entriesOfSession } from "../../store/queries/workspace.ts";
import { type Story, tellSession } from "./story.ts";

/** A running daemon signs the looks that are under way before it says how it is. */
export async function awaitLooks(paths: Paths): Promise<void> {
  await daemonStatus(paths).catch(() => {});
}

/** Throws a `Flaw` if the details of one were edited. */
export function withDetailsChecked<Some extends Entry>(entries: Some[]): Some[] {
  for (const { receipt, details } of entries) {
    const commitment = canonical({ details_hash: receipt.issuer.runtime.details_hash });
    checkLayers(commitment, { details: details && canonical(details) }, sequenceOf(receipt));
  }
  return entries;
}

/** Diffs are not read. */
export async function readStory(database: Database, session: string): Promise<Story> {
  const entries = withDetailsChecked(await entriesOfSession(database, session));
  const withWords = entries.map(({ receipt }) => receipt).filter(({ issuer }) => !issuer.runtime.workspace);
  return tellSession(entries, await contentOf(database, withWords));
}
