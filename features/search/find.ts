// Answers a search from a store: SQL selects and sieves, and the calls that pass are read for the rest.
import type { Content } from "../../receipt/types.ts";
import type { Database } from "../../store/database.ts";
import { withConnections } from "../../store/open.ts";
import { contentAt, newestOf, type Place, pagesOfCalls } from "../../store/views/calls.ts";
import type { Filter } from "../../store/views/filter.ts";
import type { Call } from "../../store/views/fold.ts";
import { sessionsWorkingIn } from "../../store/views/session-list.ts";
import { scanFor } from "../../store/views/text-scan.ts";
import { namesOf, type Search } from "./search.ts";

export interface Page {
  /** Default: all. */
  limit?: number;
  below?: Place;
  signal?: AbortSignal;
}

export const needsText = ({ words = [], path }: Search): boolean => words.length > 0 || path !== undefined;

/** The part of a search that SQL answers exactly. A project stands for the sessions that have worked in it. */
export async function filterOf(database: Database, search: Search): Promise<Filter> {
  const { words: _words, path: _path, project, ...filter } = search;
  if (project === undefined) return filter;
  return { ...filter, session: await sessionsWorkingIn(database, namesOf(project), filter) };
}

/** The first receipts of the calls that match, newest first. */
export async function find(database: Database, search: Search, { limit, below, signal }: Page = {}): Promise<number[]> {
  const filter = await filterOf(database, search);
  if (!needsText(search)) return newestOf(database, filter, limit, below);
  // It brings the shell parser, which would add a third to a plain `list`.
  const [{ matchesText }, { sieveFor }] = await Promise.all([import("./matches.ts"), import("./sieve.ts")]);
  const found: number[] = [];
  await withConnections(database, 3, async (connections) => {
    for await (const candidates of scanFor(connections, filter, sieveFor(search), below)) {
      for await (const calls of pagesOfCalls(database, candidates)) {
        const contents = await contentAt(database, search.words?.length ? calls.flatMap((call) => call.sequences) : []);
        const contentIn = (call: Call): Content[] => call.sequences.flatMap((sequence) => contents.get(sequence) ?? []);
        found.push(...calls.filter((call) => matchesText(call, search, contentIn(call))).map((call) => call.sequence));
        if (signal?.aborted || found.length >= (limit ?? Number.POSITIVE_INFINITY)) return;
      }
      if (signal?.aborted) return;
    }
  });
  return found.slice(0, limit);
}
