// Copies of the latest checkpoint outside the database, since a cut WAL is a valid older database.
import { rm } from "node:fs/promises";
import { logFault } from "../../common/log.ts";
import { replaceFile } from "../../common/replace-file.ts";
import { Throttle } from "../../common/throttle.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { parseCheckpoint } from "../../receipt/checkpoint.ts";
import { extentOf } from "../../store/entries.ts";
import { checkpointPath } from "./checkpoint-folder.ts";

const HOUR_MS = 3_600_000;

type Parts = Pick<Daemon, "chain" | "config" | "paths" | "store" | "watchdog">;

export async function checkpoints({ chain, config, paths, store, watchdog }: Parts): Promise<Feature> {
  let latest = (await extentOf(store)).head?.checkpoint ?? "";
  let previous: { path: string; hour: number } | undefined;
  let folderProblem = false;

  async function writeToFolder(): Promise<void> {
    const { folder } = config.current.checkpoints;
    const [text, checkpoint] = [latest, parseCheckpoint(latest)];
    if (folder === undefined || !checkpoint) return;
    const written = { path: checkpointPath(folder, checkpoint), hour: Math.floor(Date.now() / HOUR_MS) };
    if (written.path === previous?.path) return;
    await replaceFile(written.path, text, 0o644);
    // Within one run each checkpoint extends the one before, so one an hour loses nothing. Earlier runs' all stay.
    if (previous?.hour === written.hour) await rm(previous.path).catch(() => {});
    previous = written;
  }

  const homeCopy = new Throttle(
    () => {
      watchdog.check();
      return replaceFile(paths.checkpoint, latest, 0o644).catch((error) =>
        logFault("Writing the checkpoint file", error),
      );
    },
    () => LIMITS.checkpointFileMs,
  );
  const folderCopy = new Throttle(
    async () => {
      try {
        await writeToFolder();
        folderProblem = false;
      } catch (error) {
        if (!folderProblem) logFault("Writing to the checkpoint folder", error);
        folderProblem = true;
      }
    },
    () => config.current.checkpoints.interval_seconds * 1000,
  );
  const publish = (checkpoint: string): void => {
    latest = checkpoint;
    homeCopy.ask();
    if (config.current.checkpoints.folder !== undefined) folderCopy.ask();
  };
  chain.on("commit", publish);
  publish(latest);
  await homeCopy.flush();

  return {
    status: () => (folderProblem ? { checkpointProblem: "The checkpoint folder can't be written." } : {}),
    close: () => homeCopy.flush().then(() => folderCopy.flush()),
  };
}
