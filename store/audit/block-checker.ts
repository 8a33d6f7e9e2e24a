// `node block-checker.js STORE BLOCK...`: prints, as JSON, each block whose receipts are all plain, with its root.
// It reports no flaw: a block with anything of note is left to the audit.
import { checkLayers, isMissing, LAYERS } from "../../receipt/layers.ts";
import { BLOCK_LEAVES, leafHash, MerkleTree } from "../../receipt/merkle.ts";
import type { Receipt } from "../../receipt/types.ts";
import { concernsTheChain } from "../../receipt/verifier.ts";
import { CONTENT_OF_ROW } from "../content.ts";
import { Database } from "../database.ts";
import { pagesOf, type StoredRow } from "../entries.ts";
import { factsFlaw, STORED_FACTS } from "./tables.ts";

/** That it agrees with its layers and its facts, lacks no layer, and says nothing about the chain itself. */
function isPlain(row: StoredRow): boolean {
  try {
    const receipt: Receipt = JSON.parse(row.body);
    checkLayers(row.body, row, row.sequence);
    const lacksLayer = LAYERS.some((layer) => isMissing(row.body, row, layer));
    return !concernsTheChain(row.body) && !lacksLayer && !factsFlaw(receipt, row.extra, row.sequence);
  } catch {
    return false;
  }
}

async function rootIfPlain(database: Database, block: number): Promise<string | undefined> {
  const [tree, more] = [new MerkleTree(), { content: CONTENT_OF_ROW, extra: STORED_FACTS }];
  for await (const page of pagesOf(database, block * BLOCK_LEAVES + 1, (block + 1) * BLOCK_LEAVES, more)) {
    if (!page.every(isPlain)) return undefined;
    for (const { body } of page) tree.append(leafHash(body));
  }
  return tree.size === BLOCK_LEAVES ? tree.root() : undefined;
}

const [path = "", ...blocks] = process.argv.slice(2);
const [database, left] = [await Database.open(path, "read"), blocks.map(Number).values()];
const roots: [block: number, root: string][] = [];

async function work(): Promise<void> {
  for (const block of left) {
    const root = await rootIfPlain(database, block);
    if (root) roots.push([block, root]);
  }
}

// One block is read while another is hashed.
await Promise.all([work(), work()]);
console.log(JSON.stringify(roots));
