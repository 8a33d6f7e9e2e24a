import { type Checkpoint, parseCheckpoint } from "../../receipt/checkpoint.ts";
import { Flaw } from "../../receipt/flaw.ts";
import { parseJson } from "../../receipt/parse.ts";
import type { Receipt } from "../../receipt/types.ts";
import { type Anchor, type Verification, Verifier, withFlaw } from "../../receipt/verifier.ts";
import type { Database } from "../database.ts";
import { extentOf, pagesOf, type StoredRow } from "../entries.ts";
import { treeOf } from "../head.ts";
import { SignaturePool } from "./signature-pool.ts";
import { factsFlaw, integrityFlaw, STORED_FACTS, storedBlocks } from "./tables.ts";

export interface AuditOptions {
  path: string;
  key?: Uint8Array;
  full: boolean;
  /** Read before the store is, so that none is newer than it. */
  anchors: Anchor[];
  onProgress?: (done: number, total: number) => void;
}

/** `hashes` notices any changed byte. `full` also tells which receipt it is in. */
type Depth = "hashes" | "full";

class Pass {
  readonly #database: Database;
  readonly #options: AuditOptions;
  readonly #depth: Depth;
  readonly #pool = new SignaturePool();
  readonly #verifier: Verifier;
  /** A flaw in what is derived from the receipts. It counts only if they are sound, since an edited receipt causes one too. */
  #derivedFlaw: Flaw | undefined;

  constructor(database: Database, options: AuditOptions, depth: Depth) {
    this.#database = database;
    this.#options = options;
    this.#depth = depth;
    const { key, anchors } = options;
    this.#verifier = new Verifier({ key, anchors, full: depth !== "hashes", onClaim: this.#pool.add });
  }

  async run(): Promise<Verification> {
    const flaw = await this.#pool.firstFlawOf(async () => {
      // Details that were forgotten while this ran are accounted for by a receipt past the checkpoint that it began with.
      while ((await this.#readToCheckpoint()) && this.#verifier.tally.firstUnexplained !== undefined);
      this.#verifier.finish();
    });
    return this.#verifier.result(flaw ?? this.#derivedFlaw);
  }

  /** False if there was nothing new to read. */
  async #readToCheckpoint(): Promise<boolean> {
    const { head, first, last } = await extentOf(this.#database);
    if (!head && last === 0 && first === 1) return false;
    const checkpoint = parseCheckpoint(head?.checkpoint ?? "");
    if (!head || !checkpoint) throw new Flaw("checkpoint", "The store's signed checkpoint is missing or unreadable.");
    if (first < 1) throw new Flaw("sequence", `The store has a row at ${first}, before the chain's start.`);
    if (checkpoint.size === this.#verifier.size && last === checkpoint.size) return false;

    this.#verifier.expect({ name: "the store's checkpoint", checkpoint });
    await this.#readRows(checkpoint);
    if (last > checkpoint.size) {
      throw new Flaw(
        "checkpoint",
        "the store has a row for it or a later one, which no checkpoint covers",
        checkpoint.size + 1,
      );
    }
    if (!treeOf(head, checkpoint)) this.#derivedFlaw ??= new Flaw("index", "The store's tree state was edited.");
    return this.#verifier.size === checkpoint.size;
  }

  async #readRows({ size }: Checkpoint): Promise<void> {
    const blocks = await storedBlocks(this.#database);
    const extra = this.#depth === "hashes" ? undefined : STORED_FACTS;
    for await (const page of pagesOf(this.#database, this.#verifier.size + 1, size, extra)) {
      for (const row of page) {
        const expected = this.#verifier.size + 1;
        if (row.sequence !== expected) throw new Flaw("sequence", "it is missing from the store", expected);
        const block = this.#depth === "hashes" ? this.#verifier.add(row.body, row.details) : this.#addInFull(row);
        if (block !== blocks.get(row.sequence)) {
          this.#derivedFlaw ??= new Flaw("index", "its row in `blocks` is missing or was edited", row.sequence);
        }
      }
      await this.#pool.keepUp();
      this.#options.onProgress?.(this.#verifier.size, size);
    }
  }

  #addInFull({ sequence, body, details, extra }: StoredRow): string | undefined {
    const value = parseJson(body, sequence);
    const block = this.#verifier.add(body, details, value);
    // The verifier has parsed it, and its signature is being checked.
    this.#derivedFlaw ??= factsFlaw(value as Receipt, extra, sequence);
    return block;
  }
}

/** Verifies a whole store whose schema is sound, in flat memory, with or without its daemon. */
export async function auditStore(database: Database, options: AuditOptions): Promise<Verification> {
  const [result, damage] = await Promise.all([
    new Pass(database, options, options.full ? "full" : "hashes").run(),
    options.full ? integrityFlaw(options.path) : undefined,
  ]);
  if (result.valid) return damage ? withFlaw(result, damage) : result;
  if (options.full) return result;
  // Hashes show that something changed. Signatures show where.
  const diagnosis = await new Pass(database, options, "full").run();
  return diagnosis.valid ? result : diagnosis;
}
