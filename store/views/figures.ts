// Every figure of every view. Each is the length of the list of the same filter, with the row's value added to it.
import type { Database } from "../database.ts";
import { FIELDS, type Field, type FieldName } from "./fields.ts";
import type { Filter } from "./filter.ts";
import { select, selectionOf, unorderedSelectionOf } from "./selection.ts";

/** Stops counting at `most`. */
export async function count(database: Database, filter: Filter, most = -1): Promise<number> {
  const { from, where } = selectionOf(filter);
  const sql = `SELECT count(*) AS calls FROM (SELECT 1 FROM ${from} WHERE ${where} LIMIT $most)`;
  return (await select<{ calls: number }>(database, sql, filter, { most }))[0]?.calls ?? 0;
}

type Group<Name extends FieldName> = Record<Name, string | number | null> & { calls: number; last: number };

/** What a filter's value is compared as. SQLite folds the case of ASCII only. */
function keyOf({ ignoresCase }: Field, value: string): string {
  return ignoresCase ? value.replace(/[A-Z]/g, (letter) => letter.toLowerCase()) : value;
}

/** Some calls, counted by several fields in one pass, so that they can be narrowed and split without another. */
export class Breakdown<Name extends FieldName> {
  readonly #groups: Group<Name>[];

  static async of<Name extends FieldName>(database: Database, filter: Filter, names: Name[]): Promise<Breakdown<Name>> {
    const { from, where } = await unorderedSelectionOf(database, filter);
    const sql = `SELECT ${names.map((name) => `${FIELDS[name].value} AS ${name}`).join()}, count(*) AS calls,
      max(f.sequence) AS last FROM ${from} WHERE ${where} GROUP BY ${names.map((_, at) => at + 1).join()}`;
    return new Breakdown(await select<Group<Name>>(database, sql, filter));
  }

  private constructor(groups: Group<Name>[]) {
    this.#groups = groups;
  }

  get calls(): number {
    return this.#groups.reduce((sum, group) => sum + group.calls, 0);
  }

  /** The first receipt of the call that was recorded last. */
  get last(): number {
    return this.#groups.reduce((last, group) => Math.max(last, group.last), 0);
  }

  /** Most frequent first. A call counts for each value that it has. */
  by(name: Name): [value: string, part: Breakdown<Name>][] {
    const field: Field = FIELDS[name];
    const parts = new Map<string, [string, Breakdown<Name>]>();
    for (const group of this.#groups) {
      const stored = group[name];
      const values: string[] = stored === null ? [] : field.isList ? JSON.parse(`${stored}`) : [`${stored}`];
      for (const [key, value] of new Map(values.map((one) => [keyOf(field, one), one]))) {
        const part = parts.get(key) ?? [value, new Breakdown<Name>([])];
        part[1].#groups.push(group);
        parts.set(key, part);
      }
    }
    return [...parts.values()].sort(
      ([one, first], [other, second]) => second.calls - first.calls || (one < other ? -1 : 1),
    );
  }

  where(name: Name, wanted: string): Breakdown<Name> {
    const isWanted = ([value]: [string, unknown]): boolean =>
      keyOf(FIELDS[name], value) === keyOf(FIELDS[name], wanted);
    return this.by(name).find(isWanted)?.[1] ?? new Breakdown([]);
  }
}

/** A count for each period between two neighbouring `edges`, which are times in ascending order. */
export async function countBetween(database: Database, filter: Filter, edges: number[]): Promise<number[]> {
  const whole = { ...filter, since: edges[0], until: edges.at(-1) };
  const { from, where } = selectionOf(whole);
  const sql = `SELECT json_group_array(f.time) AS times FROM ${from} WHERE ${where}`;
  const [row] = await select<{ times: string }>(database, sql, whole);
  const times = Float64Array.from(JSON.parse(row?.times ?? "[]")).sort();
  let at = 0;
  return edges.slice(1).map((until) => {
    const first = at;
    while ((times[at] ?? until) < until) at += 1;
    return at - first;
  });
}
