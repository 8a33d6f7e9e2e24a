import { Positions } from "../../hosts/recorded.ts";
import { parseCheckpoint } from "../../receipt/checkpoint.ts";
import { Flaw } from "../../receipt/flaw.ts";
import { BLOCK_LEAVES } from "../../receipt/merkle.ts";
import { parseJson } from "../../receipt/parse.ts";
import { counted } from "../../receipt/text.ts";
import type { Receipt } from "../../receipt/types.ts";
import { type NamedCheckpoint, type Remark, type Verification, Verifier, withFlaw } from "../../receipt/verifier.ts";
import type { WitnessKey } from "../../receipt/witnesses.ts";
import { CONTENT_OF_ROW } from "../content.ts";
import type { Database } from "../database.ts";
import { extentOf, pagesOf, type StoredRow } from "../entries.ts";
import { treeOf } from "../head.ts";
import { isOfOlderFormat } from "../open.ts";
import type { Scope } from "../views/scope.ts";
import { blockOf, type Part, partFor, rangeOfBlock } from "./part.ts";
import { sharesOf, summariesOf } from "./shared-blocks.ts";
import { SignaturePool } from "./signature-pool.ts";
import { factsFlaw, integrityFlaw, STORED_FACTS, storedBlocks } from "./tables.ts";

/** A checkpoint folder gains one each hour. For a scope, older ones are checked only in blocks that are read anyway. */
const NEWEST_CHECKPOINTS = 4;
/** Of blocks that are read in one go. It has a bound because a forged checkpoint may claim any size. */
const LONGEST_RUN = 1024;

type IsNeeded = (block: number) => boolean;

export interface AuditOptions {
  path: string;
  key?: Uint8Array;
  /** Check each signature and link, and the rows of `facts`. Otherwise hashes notice any changed byte of a receipt. */
  full?: boolean;
  /** Read only the blocks that these receipts need, and check their rows of `facts` too. */
  scope?: Scope;
  /** Read before the store is, so that none is newer than it. */
  checkpoints: NamedCheckpoint[];
  witnesses?: WitnessKey[];
  onProgress?: (done: number, total: number) => void;
}

export interface Audited {
  verification: Verification;
  /** How many receipts were read. */
  checked: number;
}

const badRoot = (sequence: number): Flaw => new Flaw("index", "its row in `blocks` is missing or was edited", sequence);

class Audit {
  readonly #database: Database;
  readonly #options: AuditOptions;
  readonly #pool = new SignaturePool();
  readonly #verifier: Verifier;
  readonly #positions = new Positions();
  /** The checkpoints that the verifier has not been given, largest first. */
  #unchecked: NamedCheckpoint[] = [];
  /** A flaw in what is derived from the receipts. It counts only if they are sound, since an edited receipt causes one too. */
  #derivedFlaw: Flaw | undefined;
  /** By block, for those that another process has checked and the verifier has not reached. */
  readonly #remarks = new Map<number, Remark[]>();
  #checked = 0;

  constructor(database: Database, options: AuditOptions) {
    const { key, full = false, scope, checkpoints, witnesses } = options;
    this.#database = database;
    this.#options = options;
    this.#verifier = new Verifier({
      key,
      full,
      witnesses,
      checkpoints: scope ? [] : checkpoints,
      onClaim: this.#pool.add,
    });
    if (scope) this.#unchecked = checkpoints.toSorted((one, other) => other.checkpoint.size - one.checkpoint.size);
  }

  async run(): Promise<Audited> {
    const flaw = await this.#pool.firstFlawOf(async () => {
      // Details that were forgotten while this ran are accounted for by a receipt past the checkpoint that it began with.
      while ((await this.#readToCheckpoint()) && this.#verifier.tally.unexplained !== undefined);
      this.#verifier.finish();
    });
    const verification = this.#verifier.result(flaw ?? this.#derivedFlaw);
    if (verification.valid && this.#unchecked.length > 0) {
      verification.notChecked.push(
        `${counted(this.#unchecked.length, "saved checkpoint")} of other parts of the chain.`,
      );
    }
    return { verification, checked: this.#checked };
  }

  /** False if there was nothing new to read. */
  async #readToCheckpoint(): Promise<boolean> {
    const { head, first, last } = await extentOf(this.#database);
    if (!head && last === 0 && first === 1) return false;
    const checkpoint = parseCheckpoint(head?.checkpoint ?? "");
    if (!head || !checkpoint) throw new Flaw("checkpoint", "The store's signed checkpoint is missing or unreadable.");
    if (first < 1) throw new Flaw("sequence", `The store has a row at ${first}, before the chain's start.`);
    const { size } = checkpoint;
    if (size <= this.#verifier.size && last <= size) return false;

    this.#verifier.expect({ name: "the store's checkpoint", checkpoint });
    const { scope } = this.#options;
    const part = scope && (await this.#partFor(scope, size));
    await this.#readNeeded(size, (block) => !part || part.needed.has(block));
    // Their own erasures would call for further blocks, and so on to the chain's end.
    if (part) this.#verifier.tally.overlook([...part.needed].filter((block) => !part.own.has(block)).map(rangeOfBlock));
    if (last > size) {
      throw new Flaw("checkpoint", "the store has a row for it or a later one, which no checkpoint covers", size + 1);
    }
    if (!treeOf(head, checkpoint)) this.#derivedFlaw ??= new Flaw("index", "The store's tree state was edited.");
    return true;
  }

  /** The blocks that a scope needs. The verifier is given the saved checkpoints that end in those. */
  async #partFor(scope: Scope, size: number): Promise<Part> {
    const done = this.#verifier.size;
    const newest = this.#unchecked.slice(0, NEWEST_CHECKPOINTS).map(({ checkpoint }) => checkpoint.size);
    const part = await partFor(this.#database, scope, [done + 1, size, ...newest]);
    const isReached = ({ checkpoint }: NamedCheckpoint): boolean =>
      checkpoint.size > done && part.needed.has(blockOf(checkpoint.size));
    for (const saved of this.#unchecked.filter(isReached)) this.#verifier.expect(saved);
    this.#unchecked = this.#unchecked.filter((saved) => !isReached(saved));
    return part;
  }

  async #readNeeded(size: number, isNeeded: IsNeeded): Promise<void> {
    const { path, full, scope, checkpoints } = this.#options;
    const roots = await storedBlocks(this.#database);
    // Only the verifier can check a checkpoint, so it reads each block in which one ends.
    const ends = new Set(checkpoints.map(({ checkpoint }) => blockOf(checkpoint.size)));
    const [first, last] = [blockOf(this.#verifier.size + 1), blockOf(size)];
    const whole = [...roots.keys()]
      .map(blockOf)
      .filter((block) => block > first && block < last && isNeeded(block) && !ends.has(block));
    for (const share of sharesOf(full || isOfOlderFormat(this.#database) ? [] : whole)) {
      const [summaries] = await Promise.all([
        summariesOf(path, share, scope !== undefined),
        this.#readBlocks(Math.min(...share) * BLOCK_LEAVES, size, roots, isNeeded),
      ]);
      for (const { block, root, remarks } of summaries) {
        if (root !== roots.get((block + 1) * BLOCK_LEAVES)) continue;
        this.#remarks.set(block, remarks);
        this.#checked += BLOCK_LEAVES;
      }
    }
    await this.#readBlocks(size, size, roots, isNeeded);
  }

  /** Goes on up to the receipt `last`. Its stored root stands for a block that is not needed, or is checked. */
  async #readBlocks(last: number, total: number, roots: Map<number, string>, isNeeded: IsNeeded): Promise<void> {
    const verifier = this.#verifier;
    while (verifier.size < last) {
      const block = blockOf(verifier.size + 1);
      let after = block;
      const end = Math.min(blockOf(last), block + LONGEST_RUN);
      while (after <= end && isNeeded(after) && !this.#remarks.has(after)) after += 1;
      if (after > block) {
        await this.#readRows(Math.min(after * BLOCK_LEAVES, last), total, roots);
      } else {
        const root = roots.get(verifier.size + BLOCK_LEAVES) ?? "";
        if (!/^[0-9a-f]{64}$/.test(root)) throw badRoot(verifier.size + BLOCK_LEAVES);
        verifier.addBlock(root, this.#remarks.get(block));
        this.#remarks.delete(block);
      }
    }
  }

  async #readRows(last: number, total: number, roots: Map<number, string>): Promise<void> {
    const verifier = this.#verifier;
    const missing = (): Flaw => new Flaw("sequence", "it is missing from the store", verifier.size + 1);
    const withFacts = this.#options.full === true || this.#options.scope !== undefined;
    const more = { content: CONTENT_OF_ROW, extra: withFacts ? STORED_FACTS : undefined };
    for await (const page of pagesOf(this.#database, verifier.size + 1, last, more)) {
      for (const row of page) {
        if (row.sequence !== verifier.size + 1) throw missing();
        const root = withFacts ? this.#addWithFacts(row) : verifier.add(row.body, row);
        if (root !== roots.get(row.sequence)) this.#derivedFlaw ??= badRoot(row.sequence);
      }
      this.#checked += page.length;
      await this.#pool.keepUp();
      this.#options.onProgress?.(verifier.size, total);
    }
    if (verifier.size < last) throw missing();
  }

  #addWithFacts(row: StoredRow): string | undefined {
    const { sequence, body, extra } = row;
    const value = parseJson(body, sequence);
    const root = this.#verifier.add(body, row, value);
    // Whatever is no receipt fails this check too.
    this.#derivedFlaw ??= factsFlaw(
      value as Receipt,
      extra,
      sequence,
      this.#options.scope ? undefined : this.#positions,
    );
    return root;
  }
}

/** Verifies a store whose schema is sound, in flat memory, with or without its daemon. */
export async function auditStore(database: Database, options: AuditOptions): Promise<Audited> {
  const [audited, damage] = await Promise.all([
    new Audit(database, options).run(),
    options.full ? integrityFlaw(options.path) : undefined,
  ]);
  const { verification, checked } = audited;
  if (verification.valid) return damage ? { verification: withFlaw(verification, damage), checked } : audited;
  if (options.full) return audited;
  // Hashes show that something changed. Signatures show where.
  const diagnosis = await new Audit(database, { ...options, full: true }).run();
  return diagnosis.verification.valid ? audited : diagnosis;
}
