// What a bundle needs of the store: a session's count as the signed tree has it, and its receipts with their proofs.
import { PartialTree } from "../../receipt/inclusion.ts";
import { BLOCK_LEAVES, leafHash, MerkleTree } from "../../receipt/merkle.ts";
import { storedBlocks } from "../audit/tables.ts";
import type { Database } from "../database.ts";
import { pagesOf, parseRow, type StoredRow } from "../entries.ts";

export interface ProvedRow extends StoredRow {
  inclusion: string[];
}

export interface SessionCount {
  receipts: number;
  /** Whether its receipts are numbered from 1 with none missing, and no `break` receipt follows the first. */
  isWhole: boolean;
  /** Of the tree that the rows make. The count is worth something only if this is the signed root. */
  root: string;
}

/** How many receipts come before the block that this one is in. */
function blockStart(sequence: number): number {
  return sequence - 1 - ((sequence - 1) % BLOCK_LEAVES);
}

async function sequencesWhere(database: Database, condition: string, value: string, size: number): Promise<number[]> {
  const sql = `SELECT sequence FROM facts WHERE ${condition} AND sequence <= ? ORDER BY sequence`;
  return (await database.all<{ sequence: number }>(sql, [value, size])).map((row) => row.sequence);
}

export function sequencesOfSession(database: Database, session: string, size: number): Promise<number[]> {
  return sequencesWhere(database, "session = ?", session, size);
}

export function sequencesOfRotations(database: Database, size: number): Promise<number[]> {
  const condition = "event = ? AND channel = 'daemon' AND call IS NULL AND tool IS NULL";
  return sequencesWhere(database, condition, "key-rotation", size);
}

/** Hashes every receipt from the session's first to `size`, since an edit of `facts` could hide its last ones. */
export async function countSession(database: Database, session: string, size: number): Promise<SessionCount> {
  const [first = size] = await sequencesOfSession(database, session, size);
  const blocks = await storedBlocks(database);
  const tree = new MerkleTree();
  while (tree.size < blockStart(first)) tree.append(blocks.get(tree.size + BLOCK_LEAVES) ?? "", BLOCK_LEAVES);

  const member = `"session_id":${JSON.stringify(session)}`;
  let [receipts, isWhole] = [0, true];
  for await (const page of pagesOf(database, tree.size + 1, size)) {
    for (const row of page) {
      tree.append(leafHash(row.body));
      if (!row.body.includes(member) && !row.body.includes('event":"break"')) continue;
      const { session_id: id, runtime } = parseRow({ ...row, details: null }).receipt.issuer;
      if (id === session && runtime.session_count !== ++receipts) isWhole = false;
      if (receipts > 0 && runtime.channel === "daemon" && runtime.event === "break") isWhole = false;
    }
  }
  return { receipts, isWhole, root: tree.root() };
}

/** These receipts, a block at a time, with their proofs in the tree of `size` leaves. Reads only the blocks they are in. */
export async function* provedRows(database: Database, sequences: number[], size: number): AsyncGenerator<ProvedRow[]> {
  const tree = new PartialTree(size, await storedBlocks(database));
  const readBlock = async (start: number): Promise<StoredRow[]> => {
    const rows: StoredRow[] = [];
    for await (const page of pagesOf(database, start + 1, Math.min(start + BLOCK_LEAVES, size))) rows.push(...page);
    for (const { sequence, body } of rows) tree.addLeaf(sequence - 1, leafHash(body));
    return rows;
  };
  await readBlock(blockStart(size));
  const wanted = new Set(sequences);
  for (const start of new Set(sequences.map(blockStart))) {
    const rows = (await readBlock(start)).filter((row) => wanted.has(row.sequence));
    yield rows.map((row) => ({ ...row, inclusion: tree.proofOf(row.sequence - 1) }));
  }
}
