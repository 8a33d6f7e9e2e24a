// Which blocks of the chain a check of some receipts has to read. The stored roots stand in for the others.
import { BLOCK_LEAVES } from "../../receipt/merkle.ts";
import type { Database } from "../database.ts";
import { runsOf, type Scope } from "../views/scope.ts";

const OWN_EVENTS = "FROM facts WHERE channel = 'daemon' AND call IS NULL AND tool IS NULL";
export const blockOf = (sequence: number): number => Math.floor((sequence - 1) / BLOCK_LEAVES);

/** The blocks with a receipt of the scope, a change of key or a break, and then those that erased details of these. */
export async function blocksNeeded(database: Database, scope: Scope, sizes: number[]): Promise<Set<number>> {
  const sql = `SELECT sequence ${OWN_EVENTS} AND event IN ('key-rotation', 'break')`;
  const always = (await database.all<{ sequence: number }>(sql)).map((row) => row.sequence);
  const needed = new Set([0, ...[...sizes, ...always].map(blockOf), ...(await runsOf(database, scope, BLOCK_LEAVES))]);

  const erasures = await database.all<{ sequence: number; first: number; last: number }>(
    `SELECT sequence, min(value ->> 0) AS first, max(value ->> 1) AS last
      FROM (SELECT sequence, iif(event = 'forget', 'erased', 'expired') AS field ${OWN_EVENTS} AND event IN ('forget', 'expire'))
      CROSS JOIN receipts USING (sequence), json_each(iif(json_valid(body), body, NULL), '$.issuer.runtime.' || field) GROUP BY 1 ORDER BY 1`,
  );
  // An erasure lies after what it erased, so one pass in order also finds those that its own block calls for.
  for (const { sequence, first, last } of erasures) {
    if ([...needed].some((block) => block >= blockOf(first) && block <= blockOf(last))) needed.add(blockOf(sequence));
  }
  return needed;
}
