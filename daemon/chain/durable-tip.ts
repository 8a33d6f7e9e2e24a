import { signCheckpoint } from "../../receipt/checkpoint.ts";
import { MerkleTree } from "../../receipt/merkle.ts";
import type { Chain, Tip } from "./chain.ts";

export interface DurableTip extends Tip {
  root: string;
  checkpoint: string;
}

/** The chain as it is now, once that is on disk. It comes from memory, so no edit of the store can change it. */
export async function durableTip(chain: Chain): Promise<DurableTip> {
  const { tip } = chain;
  await chain.flushed();
  const tree = new MerkleTree(tip.size, tip.frontier);
  return { ...tip, root: tree.root(), checkpoint: signCheckpoint(tip.chainId, tree, tip.signer) };
}
