import { parentPort, workerData } from "node:worker_threads";
import { Refusal, type RefusalReason } from "../errors.ts";
import type { Host } from "../hosts/index.ts";
import { type Prepared, preparePayload } from "./prepare.ts";
import { type SettingsData, settingsOf } from "./settings.ts";

export interface Job {
  host: Host;
  payload: Uint8Array;
}

export type JobResult = { events: Prepared[] } | { reason: RefusalReason; message: string };

const data: SettingsData = workerData;
const settings = settingsOf(data);

function resultOf({ host, payload }: Job): JobResult {
  try {
    return { events: preparePayload(host, payload, settings) };
  } catch (error) {
    if (error instanceof Refusal) return { reason: error.reason, message: error.message };
    throw error;
  }
}

parentPort?.on("message", (job: Job) => parentPort?.postMessage(resultOf(job)));
