import { createHash } from "node:crypto";
import fc from "fast-check";
import t from "tap";
import { isConsistent, PartialTree, rootByProof } from "../inclusion.ts";
import { BLOCK_LEAVES, leafHash, MerkleTree } from "../merkle.ts";

const LEAVES = Array.from({ length: 1400 }, (_, index) => leafHash(`${index}`));

function treeOf(size: number, index: number) {
  const whole = new MerkleTree();
  const blocks = new Map<number, string>();
  for (const leaf of LEAVES.slice(0, size)) {
    const block = whole.append(leaf);
    if (block) blocks.set(whole.size, block);
  }
  const startOf = (leaf: number) => leaf - (leaf % BLOCK_LEAVES);
  const blockOf = (leaf: number) => LEAVES.slice(startOf(leaf), Math.min(startOf(leaf) + BLOCK_LEAVES, size));
  const partial = new PartialTree(size, blocks, blockOf(size - 1));
  const consistency = partial.consistencyFrom(index + 1, startOf(index), blockOf(index));
  return { size, root: whole.root(), consistency, proof: partial.proverOf(startOf(index), blockOf(index))(index) };
}

t.test("a proof is the audit path of RFC 6962", async (t) => {
  const node = (left: string, right: string) => createHash("sha256").update(`01${left}${right}`, "hex").digest("hex");
  const [a, b, c, d, e, f, g] = LEAVES as [string, string, string, string, string, string, string];
  t.same(treeOf(7, 3).proof, [c, node(a, b), node(node(e, f), g)]);
  t.same(treeOf(7, 6).proof, [node(e, f), node(node(a, b), node(c, d))]);
  t.same(treeOf(1, 0).proof, []);
});

t.test("a proof made from two blocks leads to the root, for its own leaf and place only", async (t) => {
  const sizes = fc.oneof(fc.integer({ min: 1, max: 1400 }), fc.constantFrom(1, 2, 255, 256, 257, 512, 1024, 1025));
  const property = fc.property(sizes, fc.nat(), (size, pick) => {
    const index = pick % size;
    const { root, proof } = treeOf(size, index);
    const leaf = LEAVES[index]!;
    const wrong = [
      rootByProof(leafHash("other"), index, size, proof),
      rootByProof(leaf, index + 1, size, proof),
      rootByProof(leaf, index - 1, size, proof),
      rootByProof(leaf, index, size, [...proof, root]),
    ];
    return rootByProof(leaf, index, size, proof) === root && !wrong.includes(root);
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 7, numRuns: 150 }));
});

t.test("a proof of consistency holds between its own two trees only", async (t) => {
  const sizes = fc.oneof(fc.integer({ min: 1, max: 1400 }), fc.constantFrom(1, 2, 255, 256, 257, 512, 1024, 1025));
  const property = fc.property(sizes, sizes, (one, other) => {
    const old = treeOf(Math.min(one, other), 0);
    const grown = treeOf(Math.max(one, other), old.size - 1);
    const [proof, root] = [grown.consistency, leafHash("other")];
    const wrong = [
      isConsistent({ ...old, root }, grown, proof),
      isConsistent(old, { ...grown, root }, proof),
      isConsistent(old, grown, [...proof, root]),
      ...proof.map((_, at) => isConsistent(old, grown, proof.with(at, root))),
    ];
    return isConsistent(old, grown, proof) && !wrong.includes(true);
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 7, numRuns: 100 }));
});
