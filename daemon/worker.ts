// A thread that prepares events, so that a large one does not hold up the others.
import { parentPort, workerData } from "node:worker_threads";
import { refusalFor } from "../common/errors.ts";
import { LIMITS } from "../emitter-sdk/limits.ts";
import { prepare } from "./pipeline.ts";
import type { Job } from "./prepare/job.ts";
import type { JobResult, WorkerAnswer } from "./prepare/preparer.ts";
import { settingsOf } from "./prepare/settings.ts";

const settings = settingsOf(workerData);

function resultOf(job: Job): JobResult {
  try {
    return prepare(job, settings);
  } catch (error) {
    const { reason, message } = refusalFor(error);
    return { reason, message };
  }
}

parentPort?.on("message", (jobs: Job[]) => {
  const payload = jobs.find((job) => job.payload.length >= LIMITS.workerEventBytes)?.payload;
  const answer: WorkerAnswer = { results: JSON.stringify(jobs.map(resultOf)), payload };
  parentPort?.postMessage(answer, payload?.buffer instanceof ArrayBuffer ? [payload.buffer] : []);
});
