// A home that `receipts run` has made records one job. Its chain begins with `job-start`, and ends with `job-end`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent } from "../../common/files.ts";
import { replaceFile } from "../../common/replace-file.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import type { JobFacts } from "../../receipt/types.ts";
import { isLocked } from "../server/system.ts";

const fileOf = (paths: Paths): string => join(paths.private, "job.json");

/** `receipts run` holds a lock on this file while it lives, and deletes the file once its command has ended. */
export const jobLockOf = (paths: Paths): string => join(paths.private, "job.lock");

/** `undefined` in any other home. */
export function readJob(paths: Paths): JobFacts | undefined {
  const text = readIfPresent(fileOf(paths));
  return text === undefined ? undefined : JSON.parse(text);
}

/** With an exit code or a signal in it, the daemon's next stop ends the chain. */
export function writeJob(paths: Paths, job: JobFacts): Promise<void> {
  return replaceFile(fileOf(paths), JSON.stringify(job));
}

/** Whether `receipts run` was killed, so that nobody is left to stop the daemon. */
export function isAbandoned(paths: Paths): boolean {
  try {
    return existsSync(jobLockOf(paths)) && !isLocked(jobLockOf(paths));
  } catch {
    // The file has just been deleted.
    return false;
  }
}
