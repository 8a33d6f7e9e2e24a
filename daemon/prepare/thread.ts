import { setImmediate as nextTurn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { builtFile } from "../../common/package.ts";
import { SerialQueue } from "../../common/serial-queue.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { failureOf, type Job, type JobResult, pack } from "./job.ts";
import type { Settings, SettingsData } from "./settings.ts";

interface Running {
  worker: Worker;
  settings: Settings;
  hasAnswered: boolean;
  /** One for each list of jobs that it has not answered, oldest first. */
  waiting: { count: number; resolve: (results: JobResult[] | Promise<JobResult[]>) => void }[];
}

/** A worker that prepares events. It starts on demand, and ends when it is idle or its settings are out of date. */
export class Thread {
  #running: Running | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  readonly #answers = new SerialQueue();

  /** How many lists of jobs it has yet to answer. */
  get backlog(): number {
    return this.#running?.waiting.length ?? 0;
  }

  /** Whether it would begin a job with no wait for its start. If it is not running, this starts it. */
  warmUp(settings: Settings): boolean {
    if (this.#running?.settings !== settings) void this.run([], settings);
    return this.#running?.hasAnswered ?? false;
  }

  /** Never rejects: if the worker dies, each job fails. */
  run(jobs: Job[], settings: Settings): Promise<JobResult[]> {
    clearTimeout(this.#idleTimer);
    if (this.#running?.settings !== settings) this.retire();
    const { worker, waiting } = (this.#running ??= this.#start(settings));
    const packed = pack(jobs);
    const { buffer } = packed.bytes;
    worker.postMessage(packed, buffer instanceof ArrayBuffer ? [buffer] : []);
    return new Promise((resolve) => waiting.push({ count: jobs.length, resolve }));
  }

  /** The worker ends once it has answered what it was given. */
  retire(): void {
    clearTimeout(this.#idleTimer);
    if (this.backlog === 0) void this.#running?.worker.terminate();
    this.#running = undefined;
  }

  /**
   * Node hands over all of a worker's messages in one turn of the event loop. Signing them all in that turn would hold
   * up the commits and acknowledgements, and so leave the other core with nothing to do.
   */
  #inTurn(results: string): Promise<JobResult[]> {
    return this.#answers.run(async () => JSON.parse(await nextTurn(results)));
  }

  #start(settings: Settings): Running {
    const { config, fingerprintKey, home } = settings;
    const workerData: SettingsData = { config, fingerprintKey, home };
    const worker = new Worker(builtFile("daemon/prepare/worker.js"), { workerData });
    const running: Running = { worker, settings, hasAnswered: false, waiting: [] };
    worker.on("message", (results: string) => {
      running.hasAnswered = true;
      running.waiting.shift()?.resolve(this.#inTurn(results));
      if (running.waiting.length > 0) return;
      if (running === this.#running) this.#idleTimer = setTimeout(() => this.retire(), LIMITS.workerIdleMs);
      else void worker.terminate();
    });
    worker.on("error", (error) => {
      if (running === this.#running) this.#running = undefined;
      const failure = failureOf(error);
      for (const { count, resolve } of running.waiting.splice(0)) resolve(Array.from({ length: count }, () => failure));
    });
    return running;
  }
}
