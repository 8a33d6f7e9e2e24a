import { EventEmitter } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Refusal } from "../../common/errors.ts";
import { codeOf } from "../../emitter-sdk/errors.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { signCheckpoint } from "../../receipt/checkpoint.ts";
import { type Draft, type Issued, issue } from "../../receipt/issue.ts";
import type { LayerTexts } from "../../receipt/layers.ts";
import { leafHash, MerkleTree } from "../../receipt/merkle.ts";
import type { Signer } from "../../receipt/public-key.ts";
import { type Effects, type Row, rowOf, type Writer } from "../../store/writer.ts";

/** All that is needed to sign the next receipt. */
export interface Tip {
  chainId: string;
  issuerId: string;
  signer: Signer;
  size: number;
  frontier: readonly string[];
  previousHash: string | null;
}

export interface SignOptions extends Effects {
  /** The key that signs everything after this receipt. */
  handOverTo?: Signer;
}

class Batch {
  readonly rows: Row[] = [];
  bytes = 0;
  /** The tip before the last row, and after it. */
  before: Tip;
  after: Tip;
  settle: (refusal?: Refusal) => void = () => {};
  readonly durable = new Promise<void>((resolve, reject) => {
    this.settle = (refusal) => (refusal ? reject(refusal) : resolve());
  });

  constructor(tip: Tip) {
    this.before = this.after = tip;
    this.durable.catch(() => {});
  }

  get isFull(): boolean {
    return this.rows.length >= LIMITS.batchReceipts || this.bytes >= LIMITS.batchBytes;
  }
}

interface ChainEvents {
  /** A batch is on disk, under this signed checkpoint. */
  commit: [checkpoint: string, size: number];
  /** A commit failed, with this code. Every receipt that was not durable is void, and so is what was built on them. */
  rollback: [code: string];
}

function storageRefusal(code: string): Refusal {
  const advice = code === "SQLITE_FULL" ? "The disk is full: free some space" : "Check the disk and its free space";
  return new Refusal("storage", `The receipt could not be stored (${code}). ${advice}, and recording resumes.`);
}

/**
 * Signs and links receipts at once, and commits whatever has queued up as one batch, with no timer.
 * So signing goes on while the disk is busy.
 */
export class Chain extends EventEmitter<ChainEvents> {
  readonly #writer: Writer;
  readonly #checkStore: () => void;
  /** Those that wait for the disk, oldest first. */
  #batches: Batch[] = [];
  #isWriting = false;
  #latest: Promise<void> = Promise.resolve();
  #durable: Tip;
  #tip: Tip;

  /** `checkStore` runs while each commit waits for the disk, and before its acknowledgement. */
  constructor(writer: Writer, tip: Tip, checkStore: () => void) {
    super();
    this.#checkStore = checkStore;
    this.#writer = writer;
    this.#durable = this.#tip = tip;
  }

  /** The tip of what has been signed. */
  get tip(): Tip {
    return this.#tip;
  }

  get nextSequence(): number {
    return this.#tip.size + 1;
  }

  get durableSize(): number {
    return this.#durable.size;
  }

  /** `flushed` says when the receipt is on disk. */
  sign(draft: Draft, layers: LayerTexts, options: SignOptions = {}): Issued {
    const before = this.#tip;
    const { chainId, issuerId, previousHash } = before;
    const place = { chainId, issuerId, previousHash, sequence: this.nextSequence, time: new Date().toISOString() };
    const issued = issue(draft, place, before.signer);
    const { body, hash } = issued;

    const tree = new MerkleTree(before.size, before.frontier);
    const block = tree.append(leafHash(body));
    const signer = options.handOverTo ?? before.signer;
    this.#tip = { chainId, issuerId, signer, size: tree.size, frontier: tree.frontier, previousHash: hash };

    const batch = this.#openBatch();
    batch.rows.push(rowOf(issued, layers, block, options));
    batch.bytes += body.length + (layers.details?.length ?? 0) + (layers.content?.length ?? 0);
    batch.before = before;
    batch.after = this.#tip;
    if (!this.#isWriting) void this.#writeAll();
    return issued;
  }

  /** Resolves once all that has been signed so far is on disk. Rejects if some of it never will be. */
  flushed(): Promise<void> {
    return this.#latest;
  }

  #openBatch(): Batch {
    const last = this.#batches.at(-1);
    if (last && !last.isFull) return last;
    const batch = new Batch(this.#tip);
    this.#batches.push(batch);
    this.#latest = batch.durable;
    return batch;
  }

  async #writeAll(): Promise<void> {
    this.#isWriting = true;
    // All that came in one read is signed by then, and joins the first batch.
    await new Promise((resolve) => process.nextTick(resolve));
    for (let batch = this.#batches.shift(); batch; batch = this.#batches.shift()) {
      await this.#write(batch);
      await this.#writer.moveWalIfDue();
    }
    this.#isWriting = false;
  }

  async #write(batch: Batch): Promise<void> {
    const { chainId, signer, size, frontier } = batch.after;
    const checkpoint = signCheckpoint(chainId, new MerkleTree(size, frontier), signer);
    try {
      const commit = this.#writer.commit(batch.rows, size, { checkpoint, frontier: batch.before.frontier.join() });
      await Promise.all([commit, nextTurn().then(this.#checkStore)]);
    } catch (error) {
      this.#rollBack(batch, codeOf(error) ?? "unknown");
      return;
    }
    this.#durable = batch.after;
    batch.settle();
    this.emit("commit", checkpoint, size);
  }

  #rollBack(failed: Batch, code: string): void {
    for (const batch of [failed, ...this.#batches]) batch.settle(storageRefusal(code));
    this.#batches = [];
    this.#latest = Promise.resolve();
    this.#tip = this.#durable;
    this.emit("rollback", code);
  }
}
