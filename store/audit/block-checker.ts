// `node block-checker.js STORE facts|hashes BLOCK...`: prints, as JSON, a summary of each block that is sound.
// It reports no flaw: a block that has one is left to the audit.
import { BLOCK_LEAVES, leafHash, MerkleTree } from "../../receipt/merkle.ts";
import { type Remark, remarkOn } from "../../receipt/verifier.ts";
import { CONTENT_OF_ROW } from "../content.ts";
import { Database } from "../database.ts";
import { pagesOf } from "../entries.ts";
import type { BlockSummary } from "./shared-blocks.ts";
import { factsFlaw, STORED_FACTS } from "./tables.ts";

const [path = "", depth, ...blocks] = process.argv.slice(2);
const more = { content: CONTENT_OF_ROW, extra: depth === "facts" ? STORED_FACTS : undefined };
const database = await Database.open(path, "read");

async function summaryOf(block: number): Promise<BlockSummary | undefined> {
  const [tree, remarks]: [MerkleTree, Remark[]] = [new MerkleTree(), []];
  for await (const page of pagesOf(database, block * BLOCK_LEAVES + 1, (block + 1) * BLOCK_LEAVES, more)) {
    for (const row of page) {
      if (more.extra && factsFlaw(JSON.parse(row.body), row.extra, row.sequence)) return undefined;
      const remark = remarkOn(row.body, row, row.sequence);
      if (remark) remarks.push(remark);
      tree.append(leafHash(row.body));
    }
  }
  return tree.size === BLOCK_LEAVES ? { block, root: tree.root(), remarks } : undefined;
}

const left = blocks.map(Number).values();
const summaries: BlockSummary[] = [];

async function work(): Promise<void> {
  for (const block of left) {
    const summary = await summaryOf(block).catch(() => undefined);
    if (summary) summaries.push(summary);
  }
}

// One block is read while another is hashed.
await Promise.all([work(), work()]);
console.log(JSON.stringify(summaries));
