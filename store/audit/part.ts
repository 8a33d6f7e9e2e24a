// Which blocks of the chain a check of some receipts has to read. The stored roots stand in for the others.
import { BLOCK_LEAVES } from "../../receipt/merkle.ts";
import type { Range } from "../../receipt/types.ts";
import type { Database } from "../database.ts";
import { runsOf, type Scope } from "../views/scope.ts";

const OWN_EVENTS = "FROM facts WHERE channel = 'daemon' AND call IS NULL AND tool IS NULL";
export const blockOf = (sequence: number): number => Math.floor((sequence - 1) / BLOCK_LEAVES);

export interface Part {
  /** The blocks with a receipt of the scope. */
  own: Set<number>;
  /** Those, the blocks with a change of key or a break, and those with a receipt that erased something in `own`. */
  needed: Set<number>;
}

/** The blocks in which `sizes` end are needed too. */
export async function partFor(database: Database, scope: Scope, sizes: number[]): Promise<Part> {
  const sql = `SELECT sequence ${OWN_EVENTS} AND event IN ('key-rotation', 'break')`;
  const always = (await database.all<{ sequence: number }>(sql)).map((row) => row.sequence);
  const own = await runsOf(database, scope, BLOCK_LEAVES);
  const start = own.reduce((one, other) => Math.min(one, other), blockOf(Number.MAX_SAFE_INTEGER)) * BLOCK_LEAVES;

  // An erasure lies after what it erased, and has its ranges in rising order.
  const edge = (path: string): string =>
    `iif(json_valid(body), body, NULL) ->> ('$.issuer.runtime.' || field || '${path}')`;
  const erasures = await database.all<{ sequence: number; first: number; last: number }>(
    `SELECT sequence, ${edge("[0][0]")} AS first, ${edge("[#-1][1]")} AS last
      FROM (SELECT sequence, iif(event = 'forget', 'erased', 'expired') AS field ${OWN_EVENTS}
        AND event IN ('forget', 'expire') AND sequence > ?) CROSS JOIN receipts USING (sequence)`,
    [start],
  );
  const accounts = erasures
    .filter(({ first, last }) => own.some((block) => block >= blockOf(first) && block <= blockOf(last)))
    .map((row) => row.sequence);
  return { own: new Set(own), needed: new Set([0, ...[...sizes, ...always, ...accounts].map(blockOf), ...own]) };
}

export const rangeOfBlock = (block: number): Range => [block * BLOCK_LEAVES + 1, (block + 1) * BLOCK_LEAVES];
