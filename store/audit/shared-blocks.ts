// The blocks that another core checks, while the audit reads earlier ones.
import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { promisify } from "node:util";
import { builtFile } from "../../common/package.ts";
import type { Remark } from "../../receipt/verifier.ts";

/** Fewer are read before another process could help. */
const FEWEST_BLOCKS = 64;
/** That process answers only at its end, so this bounds its memory and the jumps of the progress line. */
const MOST_BLOCKS = 2048;

export interface BlockSummary {
  block: number;
  root: string;
  remarks: Remark[];
}

/** The later half of each run of these blocks, in order. */
export function* sharesOf(blocks: number[], cores = availableParallelism()): Generator<number[]> {
  const left = cores > 1 ? blocks.toSorted((one, other) => one - other) : [];
  while (left.length >= FEWEST_BLOCKS) {
    const run = left.splice(0, MOST_BLOCKS);
    yield run.slice(run.length / 2);
  }
}

/** In a process, since the SQLite driver aborts the program if that exits while a worker thread has a query open. */
export async function summariesOf(path: string, blocks: number[], withFacts: boolean): Promise<BlockSummary[]> {
  const words = [
    builtFile("store/audit/block-checker.js"),
    path,
    withFacts ? "facts" : "hashes",
    ...blocks.map(String),
  ];
  const options = { env: { ...process.env, NODE_OPTIONS: "" }, maxBuffer: Number.POSITIVE_INFINITY };
  return JSON.parse((await promisify(execFile)(process.execPath, words, options)).stdout);
}
