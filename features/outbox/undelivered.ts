import type { Paths } from "../../emitter-sdk/paths.ts";
import { extentOf } from "../../store/entries.ts";
import { openStore } from "../../store/open.ts";
import { Cursor, SECTIONS, type Section } from "./cursor.ts";

export interface Undelivered {
  section: Section;
  receipts: number;
}

/** The destinations that lack receipts of a home whose daemon has ended. After a crash the numbers may be too high. */
export async function undeliveredIn(paths: Paths): Promise<Undelivered[]> {
  const cursors = SECTIONS.flatMap((section) => {
    const sequence = new Cursor(paths, section).readSaved();
    return sequence === undefined ? [] : { section, sequence };
  });
  const store = cursors.length > 0 && (await openStore(paths.store));
  if (!store) return [];
  const { last } = await extentOf(store).finally(() => store.close());
  return cursors.flatMap(({ section, sequence }) => (sequence < last ? { section, receipts: last - sequence } : []));
}

/** Whether the home's daemon forwarded to a fleet when it last ran. */
export function hasFleet(paths: Paths): boolean {
  return new Cursor(paths, "fleet").readSaved() !== undefined;
}
