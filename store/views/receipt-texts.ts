// The texts of many receipts at once. Each column crosses from SQLite as one string, since the driver takes many times
// as long to make rows.
import type { Database } from "../database.ts";
import { IS_LOOK } from "../facts.ts";
import { mayBeSaidOfLook } from "./describe.ts";
import { fact, IS_NOTICE, remarksFor } from "./text-hints.ts";

export interface ReceiptText {
  /** The first receipt of its call. */
  call: number;
  /** As in `facts`. Or else `look`, or `notice` for an event whose summary only its receipt tells. */
  kinds: string | null;
  name: string;
  /** JSON text, or blank. */
  details: string;
}

export interface ReceiptWords extends ReceiptText {
  content: string;
  /** The signed facts of a look as JSON text, if one of the words may be in its summary. */
  look: string | null;
  /** Those of the words made from its signed facts that were asked for. */
  remarks: string;
  /** Its agent and its ids, each after a space. */
  ids: string;
}

/** SQL for each member, of the receipt `f`. */
export type Columns<Row> = Record<keyof Row, string>;

export const TEXT_COLUMNS: Columns<ReceiptText> = {
  call: "ifnull(f.call, f.sequence)",
  kinds: `iif(f.call NOTNULL, f.kinds, iif(${IS_LOOK}, 'look', iif(${IS_NOTICE}, 'notice', f.kinds)))`,
  name: "iif(f.call NOTNULL AND f.tool NOTNULL, f.tool, concat_ws(' ', f.event, f.tool))",
  details: "d.body",
};

/** These are JSON on one line, and not worth quoting again. */
const LAYERS = new Set(["details", "content"]);

export function selectionOfColumns(columns: Record<string, string>): string {
  const gathered = (name: string, sql: string): string =>
    LAYERS.has(name) ? `group_concat(ifnull(${sql}, ''), char(10))` : `json_group_array(${sql})`;
  return Object.entries(columns)
    .map(([name, sql]) => `${gathered(name, sql)} AS ${name}`)
    .join();
}

/** `gathered` is the one row that `selectionOfColumns` gives. */
export function rowsIn<Row>([gathered = {}]: Record<string, string | null>[]): Row[] {
  const rows: Record<string, unknown>[] = [];
  for (const [name, text] of Object.entries(gathered)) {
    const values: unknown[] = LAYERS.has(name) ? (text?.split("\n") ?? []) : JSON.parse(text ?? "[]");
    values.forEach((value, at) => void ((rows[at] ??= {})[name] = value));
  }
  return rows as Row[];
}

/** All receipts of these calls. */
export async function wordsOfCalls(database: Database, calls: number[], words: string[]): Promise<ReceiptWords[]> {
  const columns: Columns<ReceiptWords> = {
    ...TEXT_COLUMNS,
    content: "c.body",
    look: words.some(mayBeSaidOfLook) ? `iif(${IS_LOOK}, '' || ${fact("workspace")}, NULL)` : "NULL",
    remarks: `concat_ws(' ', ${remarksFor(words).join()})`,
    ids: "concat(' ', f.agent, ' ', f.session, ' ', f.call_id)",
  };
  const sql = `SELECT ${selectionOfColumns(columns)}
    FROM facts f NOT INDEXED LEFT JOIN details d USING (sequence) LEFT JOIN content c USING (sequence)
    WHERE f.sequence IN (SELECT value FROM json_each(?1)
      UNION ALL SELECT sequence FROM json_each(?1) CROSS JOIN facts INDEXED BY facts_by_call ON call = value)`;
  return rowsIn(await database.all(sql, [JSON.stringify(calls)]));
}
