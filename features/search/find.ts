// Answers a search from a store: the index and SQL name the candidates, and reading those says which match.
import type { Database } from "../../store/database.ts";
import { inPages, newestOf, type Place } from "../../store/views/calls.ts";
import type { Filter } from "../../store/views/filter.ts";
import { isNarrow } from "../../store/views/selection.ts";
import { sessionsWorkingIn } from "../../store/views/session-list.ts";
import { type Query, queryForLabels, queryForText } from "./query.ts";
import { namesOf, type Search } from "./search.ts";
import { mapCalls } from "./whole-calls.ts";

export interface Page {
  /** Default: all. */
  limit?: number;
  below?: Place;
  signal?: AbortSignal;
  /** Is told how many calls have been read. They are many only where the index lags. */
  onRead?: (calls: number) => void;
}

export const needsText = ({ words = [], path }: Search): boolean => words.length > 0 || path !== undefined;

/** The part of a search that SQL answers exactly. A project stands for the sessions that have worked in it. */
export async function filterOf(database: Database, search: Search): Promise<Filter> {
  const { words: _words, path: _path, project, ...filter } = search;
  if (project === undefined) return filter;
  return { ...filter, session: await sessionsWorkingIn(database, namesOf(project), filter) };
}

/** Those of these calls that have the text. */
async function withText(database: Database, text: Query, sequences: number[]): Promise<number[]> {
  if (text.length === 0) return sequences;
  // It brings the shell parser, which would add a third to a plain `list`.
  const { matches } = await import("./terms.ts");
  const verdicts = await mapCalls(database, sequences, (call) => matches(text, call));
  return sequences.filter((_, at) => verdicts[at]);
}

/** The first receipts of the calls that match, newest first. */
export async function find(database: Database, search: Search, page: Page = {}): Promise<number[]> {
  const { limit, below, signal, onRead } = page;
  const filter = await filterOf(database, search);
  const text = queryForText(search);
  const query = [...(isNarrow(filter) ? [] : queryForLabels(search)), ...text];
  if (query.length === 0) return newestOf(database, filter, limit, below);
  const { scanFor } = await import("./scan.ts");
  const found: number[] = [];
  let read = 0;
  for await (const candidates of scanFor(database, filter, query, below)) {
    for (const some of inPages(candidates)) {
      found.push(...(await withText(database, text, some)));
      onRead?.((read += some.length));
      if (signal?.aborted || found.length >= (limit ?? Number.POSITIVE_INFINITY)) return found.slice(0, limit);
    }
    if (signal?.aborted) break;
  }
  return found;
}
