import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { readBytesIfPresent } from "../../common/files.ts";
import { VERSION } from "../../common/package.ts";
import { poll } from "../../common/poll.ts";
import type { DaemonStatus } from "../../daemon/lifecycle/control.ts";
import { daemonStatus, startDaemon, stopDaemon } from "../../daemon/lifecycle/process.ts";
import { isSystemHome, type Paths } from "../../emitter-sdk/paths.ts";
import { say } from "../say.ts";
import { installService, type Service, serviceOf } from "./service.ts";

const POLL_MS = 50;
const START_MS = 30_000;

export async function waitForDaemon(paths: Paths): Promise<DaemonStatus> {
  const status = await poll(() => daemonStatus(paths), POLL_MS, START_MS);
  if (!status) throw new Error(`The daemon's service did not start. See ${paths.log}.`);
  return status;
}

/** No hook starts a system home's daemon, so that needs no mark. A full disk must not keep a daemon from stopping. */
function markStopped(paths: Paths, isStopped: boolean): void {
  if (isSystemHome(paths) || !existsSync(paths.private)) return;
  try {
    mkdirSync(paths.state, { recursive: true, mode: 0o700 });
    if (isStopped) writeFileSync(paths.stopped, "");
    else rmSync(paths.stopped, { force: true });
  } catch {
    // At worst the next event starts it again.
  }
}

/** Stops the daemon so that it is not taken for a crash. False if none was running. */
export function stopForGood(paths: Paths): Promise<boolean> {
  markStopped(paths, true);
  return stopDaemon(paths);
}

/** Goes through the service where setup installed one, which a daemon beside it would lock out. */
export async function startAsSetUp(paths: Paths): ReturnType<typeof startDaemon> {
  markStopped(paths, false);
  const service = serviceOf(paths);
  if (!existsSync(service.file) || !service.isAvailable() || (await daemonStatus(paths))) return startDaemon(paths);
  await service.start();
  return { status: await waitForDaemon(paths), started: true };
}

/** Leaves this version's daemon running, under `service` if there is one. One that is so already is left alone. */
export async function ensureDaemon(paths: Paths, service: Service | undefined): Promise<void> {
  markStopped(paths, false);
  const isCurrent = (await daemonStatus(paths))?.version === VERSION;
  const isManaged = !service || (readBytesIfPresent(service.file)?.toString() === service.text && service.isRunning());
  if (!isCurrent || !isManaged) {
    await stopDaemon(paths);
    if (service) await installService(service);
    await (service ? waitForDaemon(paths) : startDaemon(paths));
  }
  await say(
    service
      ? `The daemon is running, as a ${service.kind}: ${service.file}`
      : "The daemon is running. There is no service manager here, so it is started again when an agent needs it.",
  );
}
