// What bundles and witnesses need of the store: a session's count as the signed tree has it, and its receipts with their proofs.
import { PartialTree } from "../../receipt/inclusion.ts";
import { BLOCK_LEAVES, leafHash, MerkleTree } from "../../receipt/merkle.ts";
import { rangesInclude } from "../../receipt/ranges.ts";
import { storedBlocks } from "../audit/tables.ts";
import type { Database } from "../database.ts";
import { pagesOf, parseRow, type StoredRow } from "../entries.ts";

export interface ProvedRow extends StoredRow {
  inclusion: string[];
}

export interface SessionCounts {
  counts: { session: string; receipts: number }[];
  /** Whether each one's receipts are numbered from 1 with none missing, and no later receipt tells of tampering with them. */
  isWhole: boolean;
  /** Of the tree that the rows make. The count can be trusted only if this is the signed root. */
  root: string;
}

/** How many receipts come before the block that this one is in. */
function blockStart(sequence: number): number {
  return sequence - 1 - ((sequence - 1) % BLOCK_LEAVES);
}

async function sequencesWhere(database: Database, condition: string, value: string, size: number): Promise<number[]> {
  const sql = `SELECT json_group_array(sequence ORDER BY sequence) AS list FROM facts WHERE ${condition} AND sequence <= ?`;
  return JSON.parse((await database.first<{ list: string }>(sql, [value, size]))?.list ?? "[]");
}

export function sequencesOfSessions(database: Database, sessions: string[], size: number): Promise<number[]> {
  return sequencesWhere(database, "session IN (SELECT value FROM json_each(?))", JSON.stringify(sessions), size);
}

export function sequencesOfRotations(database: Database, size: number): Promise<number[]> {
  const condition = "event = ? AND channel = 'daemon' AND call IS NULL AND tool IS NULL";
  return sequencesWhere(database, condition, "key-rotation", size);
}

/** Hashes every receipt from the sessions' first to `size`, since an edit of `facts` could hide their last ones. */
export async function countSessions(database: Database, sessions: string[], size: number): Promise<SessionCounts> {
  const [first = size] = await sequencesOfSessions(database, sessions, size);
  const blocks = await storedBlocks(database);
  const tree = new MerkleTree();
  while (tree.size < blockStart(first)) tree.append(blocks.get(tree.size + BLOCK_LEAVES) ?? "", BLOCK_LEAVES);

  const signs = [...sessions.map((id) => `"session_id":${JSON.stringify(id)}`), 'event":"break"', '"tampered":'];
  const counts = new Map(sessions.map((session) => [session, { session, receipts: 0 }]));
  const sequences: number[] = [];
  let isWhole = true;
  for await (const page of pagesOf(database, tree.size + 1, size)) {
    for (const row of page) {
      tree.append(leafHash(row.body));
      if (!signs.some((text) => row.body.includes(text))) continue;
      const { session_id: id, runtime } = parseRow({ ...row, details: null }).receipt.issuer;
      const count = counts.get(id ?? "");
      if (count) sequences.push(row.sequence);
      if (count && runtime.session_count !== ++count.receipts) isWhole = false;
      if (runtime.channel !== "daemon") continue;
      const { event, tampered = [] } = runtime;
      if (sequences.some((sequence) => event === "break" || rangesInclude(tampered, sequence))) isWhole = false;
    }
  }
  return { counts: [...counts.values()], isWhole, root: tree.root() };
}

async function readBlock(database: Database, start: number, size: number): Promise<StoredRow[]> {
  const rows: StoredRow[] = [];
  const last = Math.min(start + BLOCK_LEAVES, size);
  for await (const page of pagesOf(database, start + 1, last)) rows.push(...page);
  if (rows.length === last - start) return rows;
  throw new Error(`The store lacks one of receipts ${start + 1} to ${last}. Run \`receipts verify\`.`);
}

const leavesOf = (rows: StoredRow[]): string[] => rows.map((row) => leafHash(row.body));

async function treeOfSize(database: Database, size: number): Promise<PartialTree> {
  return new PartialTree(
    size,
    await storedBlocks(database),
    leavesOf(await readBlock(database, blockStart(size), size)),
  );
}

/** That the first `size` receipts extend the first `oldSize`. */
export async function consistencyProof(database: Database, oldSize: number, size: number): Promise<string[]> {
  if (oldSize === 0 || oldSize === size) return [];
  const start = blockStart(oldSize);
  return (await treeOfSize(database, size)).consistencyFrom(
    oldSize,
    start,
    leavesOf(await readBlock(database, start, size)),
  );
}

/** These receipts, a block at a time, with their proofs in the tree of `size` leaves. Reads only the blocks they are in. */
export async function* provedRows(database: Database, sequences: number[], size: number): AsyncGenerator<ProvedRow[]> {
  const tree = await treeOfSize(database, size);
  const wanted = new Set(sequences);
  for (const start of new Set(sequences.map(blockStart))) {
    const rows = await readBlock(database, start, size);
    const proofOf = tree.proverOf(start, leavesOf(rows));
    yield rows
      .filter((row) => wanted.has(row.sequence))
      .map((row) => ({ ...row, inclusion: proofOf(row.sequence - 1) }));
  }
}
