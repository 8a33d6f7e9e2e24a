import { WorkerPool } from "../../common/worker-pool.ts";
import type { IndexRow } from "../../store/search-index.ts";
import { WORKER_SCRIPT } from "./version.ts";

const IDLE_MS = 2000;
const EXIT_WAIT_MS = 5000;

export interface WorkerData {
  path: string;
  isInBackground: boolean;
  /** Shared by both threads. It holds 1 while the worker may have a query open. */
  busy: Int32Array;
}

/** Builds rows in another thread, one at a time. */
export class IndexWorker {
  readonly #pool: WorkerPool<number, IndexRow>;
  readonly #busy = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

  constructor(path: string, { isInBackground = false } = {}) {
    const workerData: WorkerData = { path, isInBackground, busy: this.#busy };
    this.#pool = new WorkerPool({ script: WORKER_SCRIPT, size: 1, workerData, idleMs: IDLE_MS });
  }

  async build(segment: number): Promise<IndexRow> {
    // The SQLite driver aborts the program if that exits while a worker has a query open.
    const waitForWorker = (): void => void Atomics.wait(this.#busy, 0, 1, EXIT_WAIT_MS);
    Atomics.store(this.#busy, 0, 1);
    process.once("exit", waitForWorker);
    const row = await this.#pool.run(segment).finally(() => process.off("exit", waitForWorker));
    // It has crossed as a plain array of bytes.
    return { ...row, body: Buffer.from(row.body) };
  }

  close(): void {
    this.#pool.close();
  }
}
