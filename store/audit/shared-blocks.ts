// The share of a scope's blocks that another core checks, while the audit reads the earlier ones.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { builtFile } from "../../common/package.ts";

/** Fewer are read before another process could help. */
const FEWEST_BLOCKS = 64;
/** More are a check that shows its progress, which that process does not tell. */
const MOST_BLOCKS = 512;

/** The later half of these blocks, or none. */
export function shareOf(blocks: number[]): number[] {
  if (blocks.length < FEWEST_BLOCKS || blocks.length > MOST_BLOCKS) return [];
  return blocks.toSorted((one, other) => one - other).slice(blocks.length / 2);
}

/** In a process, since the SQLite driver aborts the program if that exits while a worker thread has a query open. */
export async function plainRootsOf(path: string, blocks: number[]): Promise<[block: number, root: string][]> {
  const words = [builtFile("store/audit/block-checker.js"), path, ...blocks.map(String)];
  const { stdout } = await promisify(execFile)(process.execPath, words, { env: { ...process.env, NODE_OPTIONS: "" } });
  return JSON.parse(stdout);
}
