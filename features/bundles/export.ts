import { commitmentIn } from "../../receipt/tally.ts";
import type { Database } from "../../store/database.ts";
import { extentOf, pagesOf, type StoredRow } from "../../store/entries.ts";

const isErased = ({ body, details }: StoredRow): boolean => details === null && commitmentIn(body) !== undefined;

/**
 * The chain as JSON Lines, a page at a time. Details may be erased while it is read, and the `forget` receipt that
 * accounts for them then lies past the end that it began with. So after any erased details it reads on to the new end.
 */
export async function* exportedLines(database: Database, withDetails: boolean): AsyncGenerator<string[]> {
  for (let done = 0, mayLackForget = true; mayLackForget; ) {
    const { last } = await extentOf(database);
    mayLackForget = false;
    for await (const page of pagesOf(database, done + 1, last)) {
      mayLackForget ||= withDetails && page.some(isErased);
      yield page.map(({ body, details }) => (withDetails ? `{"receipt":${body},"details":${details}}` : body));
    }
    done = last;
  }
}
