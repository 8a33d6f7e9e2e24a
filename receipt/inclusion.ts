// RFC 6962 proofs of inclusion and of consistency. Leaves are counted from 0, and a span leaves out its end.
import { BLOCK_LEAVES } from "./merkle.ts";
import { sha256Pair } from "./primitives.ts";

type Span = [from: number, to: number];

const keyOf = ([from, to]: Span): string => `${from} ${to}`;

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

/** The subtrees whose roots show that a tree of `size` leaves extends its first `oldSize`, lowest first. */
function consistencySpans(oldSize: number, size: number): Span[] {
  const spans: Span[] = [];
  let [from, to] = [0, size];
  while (to !== oldSize) {
    const middle = middleOf([from, to]);
    spans.push(oldSize <= middle ? [middle, to] : [from, middle]);
    if (oldSize <= middle) to = middle;
    else from = middle;
  }
  // The old tree's own root is left out, since whoever checks has it.
  return (from > 0 ? [...spans, [from, to] satisfies Span] : spans).reverse();
}

type Tree = { size: number; root: string };

export function isConsistent(old: Tree, grown: Tree, proof: readonly string[]): boolean {
  if (old.size < 1 || old.size > grown.size) return false;
  const spans = consistencySpans(old.size, grown.size);
  if (spans.length !== proof.length) return false;
  let [oldRoot, root] = [old.root, old.root];
  for (const [at, [from, to]] of spans.entries()) {
    const hash = proof[at] ?? "";
    if (to === old.size) [oldRoot, root] = [hash, hash];
    else if (from >= old.size) root = sha256Pair(root, hash);
    else [oldRoot, root] = [sha256Pair(hash, oldRoot), sha256Pair(hash, root)];
  }
  return oldRoot === old.root && root === grown.root;
}

function nodesOf(start: number, leaves: readonly string[]): Map<string, string> {
  return new Map(leaves.map((hash, at) => [keyOf([start + at, start + at + 1]), hash]));
}

/** `nodes` has roots by their span, and gains those that are worked out. */
function rootOf(span: Span, nodes: Map<string, string>): string {
  const known = nodes.get(keyOf(span));
  if (known !== undefined) return known;
  const [from, to] = span;
  if (to - from <= 1) throw new RangeError(`leaf ${from} is needed for a proof, and is not known`);
  const root = sha256Pair(rootOf([from, middleOf(span)], nodes), rootOf([middleOf(span), to], nodes));
  nodes.set(keyOf(span), root);
  return root;
}

/** A tree whose blocks are known by their roots. It proves the leaves of one block at a time, and holds no others. */
export class PartialTree {
  readonly #size: number;
  /** The roots of whole blocks, and of the spans above them. */
  readonly #upper = new Map<string, string>();

  /** `blocks` has each whole block's root by its end. `lastLeaves` are those of the last block, whole or not. */
  constructor(size: number, blocks: ReadonlyMap<number, string>, lastLeaves: readonly string[]) {
    this.#size = size;
    for (const [end, root] of blocks) this.#upper.set(keyOf([end - BLOCK_LEAVES, end]), root);
    const last: Span = [size - lastLeaves.length, size];
    this.#upper.set(keyOf(last), rootOf(last, nodesOf(last[0], lastLeaves)));
  }

  /** Gives the proof of any leaf of the block that begins at `start`. */
  proverOf(start: number, leaves: readonly string[]): (index: number) => string[] {
    const rootOfSpan = this.#rootsWith(start, leaves);
    return (index) => siblingsOf(index, this.#size).map(rootOfSpan);
  }

  /** That the tree extends its first `oldSize` leaves, the last of which is in the block that begins at `start`. */
  consistencyFrom(oldSize: number, start: number, leaves: readonly string[]): string[] {
    return consistencySpans(oldSize, this.#size).map(this.#rootsWith(start, leaves));
  }

  #rootsWith(start: number, leaves: readonly string[]): (span: Span) => string {
    const lower = nodesOf(start, leaves);
    const isInBlock = ([from, to]: Span): boolean => from >= start && to <= start + BLOCK_LEAVES;
    return (span) => rootOf(span, isInBlock(span) ? lower : this.#upper);
  }
}
