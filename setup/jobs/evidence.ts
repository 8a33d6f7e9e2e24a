// Ends a job's chain, and writes it to one file.
import { accessSync, constants, existsSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../../common/errors.ts";
import { poll } from "../../common/poll.ts";
import { replaceFile } from "../../common/replace-file.ts";
import { jobLockOf, writeJob } from "../../daemon/lifecycle/job.ts";
import { command, startDaemon } from "../../daemon/lifecycle/process.ts";
import { codeOf, messageOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { exportedLines } from "../../features/bundles/index.ts";
import { reconcile } from "../../features/recovery/reconcile.ts";
import type { Layer } from "../../receipt/layers.ts";
import type { JobFacts } from "../../receipt/types.ts";
import type { Database } from "../../store/database.ts";
import { entriesOfEvents } from "../../store/entries.ts";
import { openStore } from "../../store/open.ts";
import { missingFolders } from "../agents/folders.ts";
import { warn } from "../say.ts";

const POLL_MS = 15;
const END_MS = 120_000;

/** Before the command starts, so that no job is run for nothing. */
export function checkOutput(path: string): void {
  if (existsSync(path) && !statSync(path).isFile()) {
    throw new InputError(`${path} is not a regular file. Name one with --output.`);
  }
  try {
    accessSync(`${dirname(missingFolders(dirname(path)).at(-1) ?? path)}/`, constants.W_OK);
    if (existsSync(path)) accessSync(path, constants.W_OK);
  } catch (error) {
    throw new InputError(`${path} can't be written (${codeOf(error)}). Name another file with --output.`);
  }
}

/** Calls that no hook reported become gaps. If that is cut short or fails, the evidence must not pass for complete. */
async function findMissedCalls(paths: Paths, isUrgent: () => boolean): Promise<boolean> {
  let result: "done" | "failed" | undefined;
  reconcile(paths, { kind: "reconcile" }).then(
    () => (result = "done"),
    (error) => {
      result = "failed";
      warn(`The transcripts could not be checked for missed calls. ${messageOf(error)}`);
    },
  );
  await poll(() => result ?? isUrgent(), POLL_MS);
  return result === "done";
}

/** Resolves once `job-end` is on disk. The daemon may then still be sending to the fleet. */
export async function endChain(paths: Paths, job: JobFacts, isUrgent: () => boolean): Promise<void> {
  // The hooks do nothing from here on.
  rmSync(jobLockOf(paths), { force: true });
  await startDaemon(paths);
  const isReconciled = !isUrgent() && (await findMissedCalls(paths, isUrgent));
  await writeJob(paths, { ...job, ...(!isReconciled && { unreconciled: true }) });
  await command(paths, "stop");
  await withStore(paths, async (store) => {
    const hasEnded = async (): Promise<boolean> => (await entriesOfEvents(store, ["job-end"])).length > 0;
    if (!(await poll(hasEnded, POLL_MS, END_MS)))
      throw new Error(`The daemon did not end the chain. See ${paths.log}.`);
  });
}

async function withStore(paths: Paths, use: (store: Database) => Promise<void>): Promise<void> {
  const store = await openStore(paths.store);
  if (!store) throw new Error(`${paths.store} is gone.`);
  await use(store).finally(() => store.close());
}

export function writeEvidence(paths: Paths, output: string, layers: readonly Layer[]): Promise<void> {
  async function* textOf(store: Database): AsyncGenerator<string> {
    for await (const lines of exportedLines(store, layers)) yield `${lines.join("\n")}\n`;
  }
  return withStore(paths, (store) => replaceFile(output, textOf(store)));
}
