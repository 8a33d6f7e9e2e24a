// Checks some blocks of the chain against the signed checkpoint, with the stored roots standing in for the rest.
import { type Checkpoint, parseCheckpoint } from "../../receipt/checkpoint.ts";
import { Flaw } from "../../receipt/flaw.ts";
import { BLOCK_LEAVES } from "../../receipt/merkle.ts";
import { parseJson } from "../../receipt/parse.ts";
import { counted } from "../../receipt/text.ts";
import type { Receipt } from "../../receipt/types.ts";
import { type Anchor, type Verification, Verifier } from "../../receipt/verifier.ts";
import type { Database } from "../database.ts";
import { type Extent, extentOf, pagesOf } from "../entries.ts";
import { type Scope, scoped } from "../views/scope.ts";
import type { AuditOptions } from "./audit.ts";
import { factsFlaw, STORED_FACTS, storedBlocks } from "./tables.ts";

/** A checkpoint folder gains one each hour. Of the older ones, only those in blocks that are read anyway are checked. */
const NEWEST_ANCHORS = 4;
const OWN_EVENTS = "FROM facts WHERE channel = 'daemon' AND call IS NULL AND tool IS NULL";
const blockOf = (sequence: number): number => Math.floor((sequence - 1) / BLOCK_LEAVES);

/** The blocks with a receipt of the scope, a change of key or a break, and then those that erased details of these. */
async function blocksNeeded(database: Database, scope: Scope, sizes: number[]): Promise<Set<number>> {
  const { table, where, parameters } = scoped(scope, "facts_by_time");
  const isRange = scope.since === undefined && scope.until === undefined && scope.session === undefined;
  const inScope = `${isRange ? "facts f NOT INDEXED" : table} WHERE ${where}`;
  const sql = `SELECT DISTINCT (sequence - 1) / ${BLOCK_LEAVES} AS block FROM (SELECT sequence FROM ${inScope}
    UNION ALL SELECT sequence ${OWN_EVENTS} AND event IN ('key-rotation', 'break'))`;
  const rows = await database.all<{ block: number }>(sql, parameters);
  const needed = new Set([0, ...sizes.map(blockOf), ...rows.map((row) => row.block)]);

  const erasures = await database.all<{ sequence: number; first: number; last: number }>(
    `SELECT sequence, min(value ->> 0) AS first, max(value ->> 1) AS last
      FROM receipts, json_each(iif(json_valid(body), body, NULL), '$.issuer.runtime.erased')
      WHERE sequence IN (SELECT sequence ${OWN_EVENTS} AND event = 'forget') GROUP BY 1 ORDER BY 1`,
  );
  // An erasure lies after what it erased, so one pass in order also finds those that its own block calls for.
  for (const { sequence, first, last } of erasures) {
    if ([...needed].some((block) => block >= blockOf(first) && block <= blockOf(last))) needed.add(blockOf(sequence));
  }
  return needed;
}

class PartAudit {
  checked = 0;
  readonly #database: Database;
  readonly #options: AuditOptions;
  readonly #verifier: Verifier;
  /** Those not handed to the verifier, largest first. */
  #anchorsLeft: Anchor[];

  constructor(database: Database, options: AuditOptions) {
    this.#database = database;
    this.#options = options;
    this.#verifier = new Verifier({ key: options.key, full: false });
    this.#anchorsLeft = options.anchors.toSorted((one, other) => other.checkpoint.size - one.checkpoint.size);
  }

  async run(scope: Scope): Promise<Verification> {
    try {
      // Details that were forgotten while this ran are accounted for by a receipt past the checkpoint that it began with.
      while ((await this.#readToCheckpoint(scope)) && this.#verifier.tally.firstUnexplained !== undefined);
      this.#verifier.finish();
      const result = this.#verifier.result();
      const left = this.#anchorsLeft.length;
      if (left > 0) result.notChecked.push(`${counted(left, "saved checkpoint")} of other parts of the chain.`);
      return result;
    } catch (error) {
      if (error instanceof Flaw) return this.#verifier.result(error);
      throw error;
    }
  }

  /** False if there was nothing new to read. */
  async #readToCheckpoint(scope: Scope): Promise<boolean> {
    const verifier = this.#verifier;
    const checkpoint = coveringCheckpoint(await extentOf(this.#database));
    if (!checkpoint || checkpoint.size <= verifier.size) return false;
    verifier.expect({ name: "the store's checkpoint", checkpoint });
    const newest = this.#anchorsLeft.slice(0, NEWEST_ANCHORS).map((anchor) => anchor.checkpoint.size);
    const needed = await blocksNeeded(this.#database, scope, [verifier.size + 1, checkpoint.size, ...newest]);
    const isReached = ({ checkpoint: { size } }: Anchor): boolean => size > verifier.size && needed.has(blockOf(size));
    for (const anchor of this.#anchorsLeft.filter(isReached)) verifier.expect(anchor);
    this.#anchorsLeft = this.#anchorsLeft.filter((anchor) => !isReached(anchor));
    const roots = await storedBlocks(this.#database);

    while (verifier.size < checkpoint.size) {
      const block = blockOf(verifier.size + 1);
      let after = block;
      while (needed.has(after)) after += 1;
      if (after > block) await this.#read(Math.min(after * BLOCK_LEAVES, checkpoint.size), roots);
      else verifier.skipBlock(rootAt(verifier.size + BLOCK_LEAVES, roots));
    }
    return true;
  }

  async #read(last: number, roots: Map<number, string>): Promise<void> {
    const verifier = this.#verifier;
    const missing = (): Flaw => new Flaw("sequence", "it is missing from the store", verifier.size + 1);
    for await (const page of pagesOf(this.#database, verifier.size + 1, last, STORED_FACTS)) {
      for (const { sequence, body, details, extra } of page) {
        if (sequence !== verifier.size + 1) throw missing();
        const value = parseJson(body, sequence);
        const root = verifier.add(body, details, value);
        if (root !== undefined && root !== rootAt(sequence, roots)) {
          const block = `${sequence - BLOCK_LEAVES + 1} to ${sequence}`;
          throw new Flaw("checkpoint", `One of receipts ${block}, or the stored root of their block, was edited.`);
        }
        // Whatever is no receipt fails here too.
        const flaw = factsFlaw(value as Receipt, extra, sequence);
        if (flaw) throw flaw;
      }
      this.checked += page.length;
      this.#options.onProgress?.(verifier.size, last);
    }
    if (verifier.size < last) throw missing();
  }
}

function coveringCheckpoint({ head, first, last }: Extent): Checkpoint | undefined {
  if (!head && last === 0 && first === 1) return undefined;
  const checkpoint = parseCheckpoint(head?.checkpoint ?? "");
  if (!checkpoint) throw new Flaw("checkpoint", "The store's signed checkpoint is missing or unreadable.");
  if (first < 1 || last > checkpoint.size)
    throw new Flaw("checkpoint", "The store has rows that no checkpoint covers.");
  return checkpoint;
}

function rootAt(sequence: number, roots: Map<number, string>): string {
  const root = roots.get(sequence) ?? "";
  if (/^[0-9a-f]{64}$/.test(root)) return root;
  throw new Flaw("index", "its row in `blocks` is missing or was edited", sequence);
}

/** `checked` receipts were read: their bytes, their details and their rows of `facts`. */
export async function auditPart(
  database: Database,
  options: AuditOptions,
  scope: Scope,
): Promise<{ verification: Verification; checked: number }> {
  const audit = new PartAudit(database, options);
  return { verification: await audit.run(scope), checked: audit.checked };
}
