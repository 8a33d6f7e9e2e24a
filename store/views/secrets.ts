import type { Database } from "../database.ts";
import { KEPT_DETAILS, KEPT_PATH } from "../entries.ts";
import { EACH_SECRET, RARE } from "./fields.ts";
import { type Filter, UNKNOWN } from "./filter.ts";
import { conditionOf, receiptsWith, select } from "./selection.ts";

/** One credential, wherever it was seen. */
export type Secret = {
  fingerprint: string;
  kind: string;
  first: string;
  last: string;
  /** Calls, and events such as a prompt. */
  calls: number;
  receipts: number;
  last_sequence: number;
  tools: string[];
  /** The names that it was the value of. */
  variables: string[];
  /** The files whose reading or writing showed it, and the start of each command that had it or printed it. */
  files: string[];
  commands: string[];
  /** Such as `input.command` for one that the agent sent, and `output.stdout` for one that it saw. */
  places: string[];
};

export interface Secrets {
  /** Most recently seen first. */
  secrets: Secret[];
  /** The calls that had a secret, and whose details no longer say which. */
  erased: number;
}

const COMMAND_LENGTH = 200;
const LISTS = {
  tools: "ifnull(e.tool, e.event)",
  variables: "item.value ->> 'variable'",
  files: KEPT_PATH,
  commands: `substr(iif(instr(e.kinds, 'shell'),
    ifnull(${KEPT_DETAILS} ->> '$.actions[0].command', ${KEPT_DETAILS} ->> '$.input.command'), NULL), 1, ${COMMAND_LENGTH})`,
  places: "item.value ->> 'place'",
};

type Row = Omit<Secret, "first" | "last" | keyof typeof LISTS> & Record<"first" | "last", number> & { lists: string };

export async function secretsOf(database: Database, filter: Filter = {}): Promise<Secrets> {
  const { from, where } = receiptsWith(RARE.secret, filter);
  const lists = Object.entries(LISTS).map(
    ([name, sql]) => `'${name}', json_group_array(DISTINCT ${sql}) FILTER (WHERE typeof(${sql}) = 'text')`,
  );
  const sql = `SELECT item.value ->> 'fingerprint' AS fingerprint, min(item.value ->> 'kind') AS kind, min(e.time) AS first, max(e.time) AS last,
      count(DISTINCT f.sequence) AS calls, count(*) AS receipts, max(e.sequence) AS last_sequence, json_object(${lists.join()}) AS lists
    FROM ${from} CROSS JOIN facts f NOT INDEXED ON f.sequence = ifnull(e.call, e.sequence)
      LEFT JOIN details d ON d.sequence = e.sequence CROSS JOIN ${EACH_SECRET}
    WHERE ${where} AND ${conditionOf(filter)} GROUP BY 1 ORDER BY last DESC`;
  const all = (await select<Row>(database, sql, filter)).map(
    ({ lists, first, last, ...row }): Secret => ({
      ...row,
      first: new Date(first).toISOString(),
      last: new Date(last).toISOString(),
      ...JSON.parse(lists),
    }),
  );
  const erased = all.find(({ fingerprint }) => fingerprint === UNKNOWN);
  return { secrets: all.filter((secret) => secret !== erased), erased: erased?.calls ?? 0 };
}
