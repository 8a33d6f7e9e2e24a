import { sha256, sha256Pair } from "./primitives.ts";

/** The store keeps the root of each run of this many leaves, so that a part of the chain can be proved without the rest. */
export const BLOCK_LEAVES = 256;

/** A leaf is a whole stored receipt, its proof included. */
export function leafHash(body: string): string {
  return sha256(`\0${body}`);
}

function perfectSubtrees(size: number): number {
  let count = 0;
  for (let rest = size; rest > 0; rest = Math.floor(rest / 2)) count += rest % 2;
  return count;
}

/** An RFC 6962 tree that only grows. It holds just the roots of its perfect subtrees, largest first. */
export class MerkleTree {
  #size: number;
  readonly #frontier: string[];

  constructor(size = 0, frontier: readonly string[] = []) {
    if (frontier.length !== perfectSubtrees(size)) {
      throw new RangeError(`a tree of ${size} leaves can't have ${frontier.length} perfect subtrees`);
    }
    this.#size = size;
    this.#frontier = [...frontier];
  }

  get size(): number {
    return this.#size;
  }

  get frontier(): readonly string[] {
    return this.#frontier;
  }

  /**
   * Appends a leaf's hash, or the root of a perfect subtree of `leaves` leaves.
   * Returns the root of the block that this completes, if it does.
   */
  append(hash: string, leaves = 1): string | undefined {
    if (this.#size % leaves !== 0) throw new RangeError(`a subtree of ${leaves} can't follow ${this.#size} leaves`);
    let node = hash;
    let block: string | undefined;
    for (let width = leaves; ; width *= 2) {
      if (width === BLOCK_LEAVES) block = node;
      const left = Math.floor(this.#size / width) % 2 === 1 ? this.#frontier.pop() : undefined;
      if (left === undefined) break;
      node = sha256Pair(left, node);
    }
    this.#frontier.push(node);
    this.#size += leaves;
    return block;
  }

  root(): string {
    return this.#size === 0 ? sha256("") : this.#frontier.reduceRight((right, left) => sha256Pair(left, right));
  }
}
