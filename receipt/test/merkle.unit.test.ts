import { createHash } from "node:crypto";
import fc from "fast-check";
import t from "tap";
import { isCheckpointSignedBy, parseCheckpoint, signCheckpoint } from "../checkpoint.ts";
import { BLOCK_LEAVES, leafHash, MerkleTree } from "../merkle.ts";
import { newSigner } from "./support.ts";

const sha = (...parts: Buffer[]) => createHash("sha256").update(Buffer.concat(parts)).digest();

/** The recursive definition of RFC 6962, section 2.1. */
function treeHash(leaves: string[]): Buffer {
  if (leaves.length === 0) return sha();
  if (leaves.length === 1) return sha(Buffer.of(0), Buffer.from(leaves[0]!));
  const split = 2 ** Math.ceil(Math.log2(leaves.length) - 1);
  return sha(Buffer.of(1), treeHash(leaves.slice(0, split)), treeHash(leaves.slice(split)));
}

function grown(leaves: string[], tree = new MerkleTree()) {
  const blocks = leaves.flatMap((leaf) => tree.append(leafHash(leaf)) ?? []);
  return { tree, blocks };
}

t.test("a tree that is saved and resumed anywhere has the root of the RFC's definition", async (t) => {
  const leaves = fc.array(fc.string({ unit: "grapheme" }), { maxLength: 70, size: "max" });
  const holds = fc.property(leaves, leaves, (early, late) => {
    const { tree } = grown(early);
    const resumed = grown(late, new MerkleTree(tree.size, tree.frontier)).tree;
    return resumed.root() === treeHash([...early, ...late]).toString("hex");
  });
  t.equal(fc.check(holds, { seed: 1, numRuns: 200 }).counterexample, null);
});

t.test("the roots of blocks can stand in for their leaves", async (t) => {
  const leaves = Array.from({ length: 3 * BLOCK_LEAVES + 9 }, (_, index) => `leaf ${index}`);
  const { tree, blocks } = grown(leaves);
  t.equal(blocks[1], treeHash(leaves.slice(BLOCK_LEAVES, 2 * BLOCK_LEAVES)).toString("hex"));
  const short = new MerkleTree();
  for (const block of blocks) short.append(block, BLOCK_LEAVES);
  t.equal(grown(leaves.slice(-9), short).tree.root(), tree.root());
  t.throws(() => short.append(blocks[0]!, BLOCK_LEAVES), RangeError);
});

t.test("a checkpoint is a C2SP note, however it was saved", async (t) => {
  const [signer, { tree }] = [newSigner(), grown(["a", "b", "c"])];
  const text = signCheckpoint("example.com/log", tree, signer);
  const keyId = sha(Buffer.from("example.com/log\n\x01"), Buffer.from(signer.publicKey)).subarray(0, 4);
  const body = `example.com/log\n3\n${treeHash(["a", "b", "c"]).toString("base64")}\n`;
  t.equal(text, `${body}\n— example.com/log ${Buffer.concat([keyId, signer.sign(body)]).toString("base64")}\n`);
  for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`, text.trimEnd()]) {
    t.ok(isCheckpointSignedBy(parseCheckpoint(saved)!, signer.publicKey));
  }
  t.notOk(isCheckpointSignedBy(parseCheckpoint(text)!, newSigner().publicKey));
  t.notOk(isCheckpointSignedBy(parseCheckpoint(text.replace("\n3\n", "\n2\n"))!, signer.publicKey));
});
