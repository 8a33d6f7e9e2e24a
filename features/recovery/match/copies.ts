// A fork or a resumed session repeats earlier work, and not every client marks that. A copy keeps its id, its time and
// its content. An id alone would not do: some model providers number each session's calls from one.
import { hash } from "node:crypto";
import type { Database } from "../../../store/database.ts";
import { callsOfOthers } from "../../../store/queries/recovery.ts";
import type { Item } from "../item.ts";
import { READING } from "../limits.ts";
import { isSame } from "./sameness.ts";
import { Timeline } from "./timeline.ts";

function merged(spans: [number, number][]): [number, number][] {
  const result: [number, number][] = [];
  for (const [from, to] of spans.toSorted(([one], [other]) => one - other)) {
    const last = result.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else result.push([from, to]);
  }
  return result;
}

const spanOf = ({ since, until }: Item): [number, number] => [since, until + READING.copyLagMs];

export class Copies {
  readonly #store: Database;
  /** The chain's size before this run. What was signed since has been met in a transcript. */
  readonly #size: number;
  /** The session in which this run first met each item. */
  readonly #met = new Map<string, string>();

  constructor(store: Database, size: number) {
    this.#store = store;
    this.#size = size;
  }

  /** Leaves out what this session has had before, and notes which of the rest another session has. */
  async sift(session: string, items: Item[]): Promise<Item[]> {
    const left = items.filter((item) => this.#meet(item));
    const calls = left.filter(({ found, isInFlight }) => found.callId !== undefined && !isInFlight);
    if (calls.length === 0) return left;
    const rows = await callsOfOthers(
      this.#store,
      session,
      merged(calls.map(spanOf)),
      this.#size,
      calls.map(({ found }) => found.callId ?? ""),
    );
    const recorded = new Timeline<(typeof rows)[number]>();
    for (const row of rows) recorded.add(`${row.callId} ${row.tool}`, row);
    for (const item of rows.length > 0 ? calls : []) {
      const { found } = item;
      item.isRepeat ||= recorded
        .between(`${found.callId} ${found.tool}`, ...spanOf(item))
        .some((row) => isSame(row, found) !== false);
    }
    return left;
  }

  #meet(item: Item): boolean {
    const { sessionId, time, tool, input, text } = item.found;
    const name = hash("sha1", JSON.stringify([item.id ?? sessionId, time, tool, input ?? text]), "base64");
    const first = this.#met.get(name);
    if (first === undefined) this.#met.set(name, sessionId);
    item.isRepeat = first !== undefined;
    return first !== sessionId;
  }
}
