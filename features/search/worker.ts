// The thread of an `IndexWorker`.
import { constants, getPriority, setPriority } from "node:os";
import { parentPort, workerData } from "node:worker_threads";
import { Database } from "../../store/database.ts";
import type { IndexRow } from "../../store/search-index.ts";
import { buildRow } from "./build.ts";
import type { WorkerData } from "./index-worker.ts";

const { path, isInBackground, busy }: WorkerData = workerData;

// Only on Linux is this the thread's priority, and not the whole process's.
if (isInBackground && process.platform === "linux")
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

async function build(segment: number): Promise<IndexRow> {
  const database = await Database.open(path, "read");
  return buildRow(database, segment).finally(() => database.close());
}

function markIdle(): void {
  Atomics.store(busy, 0, 0);
  Atomics.notify(busy, 0);
}

// A rejection ends the thread, which is how the other side learns of it.
parentPort?.on("message", (segment: number) => {
  void build(segment)
    .finally(markIdle)
    .then((row) => parentPort?.postMessage(row));
});
