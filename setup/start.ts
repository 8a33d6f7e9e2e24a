import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { readBytesIfPresent } from "../common/files.ts";
import { VERSION } from "../common/package.ts";
import type { DaemonStatus } from "../daemon/lifecycle/control.ts";
import { daemonStatus, startDaemon, stopDaemon } from "../daemon/lifecycle/process.ts";
import type { Paths } from "../emitter-sdk/paths.ts";
import { installService, type Service, serviceOf } from "./service.ts";

const POLL_MS = 50;
const PATIENCE_MS = 30_000;

export async function waitForDaemon(paths: Paths): Promise<DaemonStatus> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const status = await daemonStatus(paths);
    if (status) return status;
  }
  throw new Error(`The daemon's service did not start. See ${paths.log}.`);
}

/** Goes through the service where setup installed one, which a daemon beside it would lock out. */
export async function startAsSetUp(paths: Paths): ReturnType<typeof startDaemon> {
  const service = serviceOf(paths);
  if (!existsSync(service.file) || !service.isAvailable() || (await daemonStatus(paths))) return startDaemon(paths);
  service.start();
  return { status: await waitForDaemon(paths), started: true };
}

/** Leaves this version's daemon running, under `service` if there is one. One that is so already is left alone. */
export async function ensureDaemon(paths: Paths, service: Service | undefined): Promise<void> {
  const isCurrent = (await daemonStatus(paths))?.version === VERSION;
  const isManaged = !service || (readBytesIfPresent(service.file)?.toString() === service.text && service.isRunning());
  if (isCurrent && isManaged) return;
  await stopDaemon(paths);
  if (service) await installService(service);
  await (service ? waitForDaemon(paths) : startDaemon(paths));
}
