import { type Layer, membersOf, missingLayers } from "../../receipt/layers.ts";
import { withContent } from "../../store/content.ts";
import type { Database } from "../../store/database.ts";
import { extentOf, pagesOf } from "../../store/entries.ts";

/**
 * The chain as JSON Lines, a page at a time. Details may be erased while it is read, and the `forget` receipt that
 * accounts for them then lies past the end that it began with. So after any erased details it reads on to the new end.
 */
export async function* exportedLines(database: Database, layers: readonly Layer[]): AsyncGenerator<string[]> {
  for (let done = 0, mayLackForget = true; mayLackForget; ) {
    const { last } = await extentOf(database);
    mayLackForget = false;
    for await (const page of pagesOf(database, done + 1, last)) {
      if (layers.includes("content")) await withContent(database, page);
      mayLackForget ||= page.some((row) => missingLayers(row.body, row).some((layer) => layers.includes(layer)));
      yield page.map((row) => (layers.length > 0 ? `{"receipt":${row.body}${membersOf(row, layers)}}` : row.body));
    }
    done = last;
  }
}
