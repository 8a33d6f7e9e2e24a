import { parentPort, workerData } from "node:worker_threads";
import { type PackedJobs, resultOf, unpack } from "./job.ts";
import { type SettingsData, settingsOf } from "./settings.ts";

const data: SettingsData = workerData;
const settings = settingsOf(data);

parentPort?.on("message", (jobs: PackedJobs) => {
  parentPort?.postMessage(JSON.stringify(unpack(jobs).map((job) => resultOf(job, settings))));
});
