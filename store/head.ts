import type { Checkpoint } from "../receipt/checkpoint.ts";
import { leafHash, MerkleTree } from "../receipt/merkle.ts";
import type { Head } from "./writer.ts";

/** The tree that the head holds, if it has the checkpoint's root. That vouches for the head's last receipt too. */
export function treeOf({ frontier, last }: Head, checkpoint: Checkpoint): MerkleTree | undefined {
  const roots = frontier === "" ? [] : frontier.split(",");
  if (!roots.every((root) => /^[0-9a-f]{64}$/.test(root))) return undefined;
  try {
    const tree = new MerkleTree(checkpoint.size - 1, roots);
    tree.append(leafHash(last));
    return tree.root() === checkpoint.root ? tree : undefined;
  } catch {
    return undefined;
  }
}
