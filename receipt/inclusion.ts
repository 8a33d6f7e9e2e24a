// RFC 6962 inclusion proofs. Leaves are counted from 0, and a span leaves out its end.
import { BLOCK_LEAVES } from "./merkle.ts";
import { sha256Pair } from "./primitives.ts";

type Span = [from: number, to: number];

function middleOf([from, to]: Span): number {
  let width = 1;
  while (width * 2 < to - from) width *= 2;
  return from + width;
}

/** The subtrees beside the path from a leaf to the root, nearest the leaf first. */
function siblingsOf(index: number, size: number): Span[] {
  const siblings: Span[] = [];
  for (let [from, to] = [0, size]; to - from > 1; ) {
    const middle = middleOf([from, to]);
    siblings.push(index < middle ? [middle, to] : [from, middle]);
    if (index < middle) to = middle;
    else from = middle;
  }
  return siblings.reverse();
}

/** The root that a proof leads to. `undefined` if it can't be a proof for that place in a tree of that size. */
export function rootByProof(leaf: string, index: number, size: number, proof: readonly string[]): string | undefined {
  const siblings = siblingsOf(index, size);
  if (index < 0 || index >= size || siblings.length !== proof.length) return undefined;
  return proof.reduce(
    (node, hash, level) => ((siblings[level]?.[0] ?? 0) > index ? sha256Pair(node, hash) : sha256Pair(hash, node)),
    leaf,
  );
}

/** A tree of which most blocks are known only by their roots. It can prove the leaves of the others. */
export class PartialTree {
  readonly #size: number;
  /** By the start of their span, then by its end. */
  readonly #nodes = new Map<number, Map<number, string>>();

  /** `blocks` has each block's root by its end. */
  constructor(size: number, blocks: ReadonlyMap<number, string>) {
    this.#size = size;
    for (const [end, root] of blocks) this.#set([end - BLOCK_LEAVES, end], root);
  }

  addLeaf(index: number, hash: string): void {
    this.#set([index, index + 1], hash);
  }

  /** Needs every leaf of that leaf's block, and of the incomplete block at the tree's end. */
  proofOf(index: number): string[] {
    return siblingsOf(index, this.#size).map((span) => this.#rootOf(span));
  }

  #set([from, to]: Span, hash: string): string {
    this.#nodes.set(from, (this.#nodes.get(from) ?? new Map<number, string>()).set(to, hash));
    return hash;
  }

  #rootOf(span: Span): string {
    const [from, to] = span;
    const known = this.#nodes.get(from)?.get(to);
    if (known !== undefined) return known;
    if (to - from === 1) throw new RangeError(`leaf ${from} is needed for a proof, and is not known`);
    const middle = middleOf(span);
    return this.#set(span, sha256Pair(this.#rootOf([from, middle]), this.#rootOf([middle, to])));
  }
}
