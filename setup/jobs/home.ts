// The temporary home of a job.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { InputError } from "../../common/errors.ts";
import { poll } from "../../common/poll.ts";
import { replaceFile } from "../../common/replace-file.ts";
import { checkSocketPath, prepareHome } from "../../daemon/lifecycle/home.ts";
import { jobLockOf, writeJob } from "../../daemon/lifecycle/job.ts";
import { command } from "../../daemon/lifecycle/process.ts";
import { isLocked, lockForLife } from "../../daemon/server/system.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import { type Paths, pathsOf } from "../../emitter-sdk/paths.ts";
import type { JobFacts } from "../../receipt/types.ts";
import { installPrograms, prepareRuntime } from "../programs/install.ts";

const PREFIX = "receipts-job-";
const POLL_MS = 15;
const STOP_MS = 20_000;

async function createIn(folder: string): Promise<Paths> {
  checkSocketPath(pathsOf(join(realpathSync(folder), `${PREFIX}XXXXXX`)));
  const paths = pathsOf(mkdtempSync(join(realpathSync(folder), PREFIX)));
  try {
    prepareHome(paths);
    await installPrograms(paths, prepareRuntime(paths));
    if (spawnSync(paths.hook, ["--help"]).status !== 0) throw new Error(`No program can be run from ${folder}.`);
    return paths;
  } catch (error) {
    rmSync(paths.home, { recursive: true, force: true });
    throw error;
  }
}

/** In the first temporary folder whose path is short enough for a socket, and that programs can run from. */
export async function createJobHome(): Promise<Paths> {
  const problems: string[] = [];
  for (const folder of new Set([tmpdir(), "/tmp", "/var/tmp"])) {
    const paths = await createIn(folder).catch((error) => void problems.push(messageOf(error)));
    if (paths) return paths;
  }
  throw new InputError(`No temporary folder can hold the job's home. Set TMPDIR to another. ${problems.join(" ")}`);
}

export async function beginJob(paths: Paths, job: JobFacts, config: string): Promise<void> {
  lockForLife(jobLockOf(paths));
  await replaceFile(paths.config, config);
  await writeJob(paths, job);
}

/** False if it has not ended in time. It then ends by itself, once its store is gone. */
export async function stopJobDaemon(paths: Paths, isUrgent: () => boolean): Promise<boolean> {
  const hasEnded = (): boolean => !existsSync(paths.lock) || !isLocked(paths.lock);
  if (!hasEnded()) command(paths, "stop").catch(() => {});
  await poll(() => hasEnded() || isUrgent(), POLL_MS, STOP_MS);
  return hasEnded();
}

/** The path may come from the journal of a run long ago, and be another user's by now. */
export async function deleteJobHome(home: string, isUrgent: () => boolean): Promise<void> {
  const isOurs = basename(home).startsWith(PREFIX) && existsSync(home) && lstatSync(home).uid === process.getuid?.();
  if (!isOurs) return;
  await stopJobDaemon(pathsOf(home), isUrgent);
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
