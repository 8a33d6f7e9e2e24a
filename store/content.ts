// The content layer is read only where it is asked for, since a prompt or a diff may be large.

import { canonical } from "../receipt/canonical.ts";
import { checkLayers } from "../receipt/layers.ts";
import { type Content, type Receipt, sequenceOf } from "../receipt/types.ts";
import type { Database } from "./database.ts";
import type { StoredRow } from "./entries.ts";

const KEPT_CONTENT = "SELECT sequence, body FROM content WHERE body >= '!'";

/** For `pagesOf`. A query of its own would wait behind the next page, which is read ahead. */
export const CONTENT_OF_ROW = "(SELECT body FROM content c WHERE c.sequence = r.sequence AND body >= '!')";

type ContentRow = Pick<StoredRow, "sequence" | "body">;

/** Gives each row of a page its content, or `null`. */
export async function withContent<Row extends StoredRow>(database: Database, page: Row[]): Promise<Row[]> {
  const span = [page[0]?.sequence ?? 0, page.at(-1)?.sequence ?? 0];
  const rows = await database.all<ContentRow>(`${KEPT_CONTENT} AND sequence BETWEEN ? AND ?`, span);
  const texts = new Map(rows.map(({ sequence, body }) => [sequence, body]));
  for (const row of page) row.content = texts.get(row.sequence) ?? null;
  return page;
}

/** The content of those of these receipts that still have theirs, by sequence. Throws a `Flaw` if one was edited. */
export async function contentOf(database: Database, receipts: Receipt[]): Promise<Map<number, Content>> {
  const hashes = new Map(receipts.map((receipt) => [sequenceOf(receipt), receipt.issuer.runtime.content_hash]));
  const sequences = [...hashes].flatMap(([sequence, hash]) => (hash === undefined ? [] : [sequence]));
  if (sequences.length === 0) return new Map();
  const sql = `${KEPT_CONTENT} AND sequence IN (SELECT value FROM json_each(?))`;
  const rows = await database.all<ContentRow>(sql, [JSON.stringify(sequences)]);
  for (const { sequence, body } of rows)
    checkLayers(canonical({ content_hash: hashes.get(sequence) }), { content: body }, sequence);
  return new Map(rows.map(({ sequence, body }) => [sequence, JSON.parse(body)]));
}

/** The receipts from before a time, in milliseconds, that still have their content. Oldest first. */
export async function sequencesWithContent(database: Database, before: number): Promise<number[]> {
  const sql = `SELECT json_group_array(sequence ORDER BY sequence) AS list FROM content CROSS JOIN facts USING (sequence)
    WHERE iif(time < ?, body >= '!', false)`;
  return JSON.parse((await database.first<{ list: string }>(sql, [before]))?.list ?? "[]");
}
