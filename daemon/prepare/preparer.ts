import { existsSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Refusal, type RefusalReason } from "../../common/errors.ts";
import { builtFile } from "../../common/package.ts";
import { SerialQueue } from "../../common/serial-queue.ts";
import { WorkerPool } from "../../common/worker-pool.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { LiveConfig } from "../config/live.ts";
import { TooSlow } from "../policy/shell/budget.ts";
import type { Job, Prepared } from "./job.ts";
import { type Settings, type SettingsData, settingsOf } from "./settings.ts";

export type Prepare = (job: Job, settings: Settings) => Prepared[];
export type JobResult = Prepared[] | { reason: RefusalReason; message: string };

/** `results` is JSON, which crosses far faster than objects. A large payload comes back, in case it is needed again. */
export interface WorkerAnswer {
  results: string;
  payload?: Uint8Array;
}

type PoolName = "slow" | "batches" | "background";
type Pool = WorkerPool<Job[], WorkerAnswer>;

const WORKER_SCRIPT = builtFile("daemon/worker.js");

function eventsOf(result: JobResult = []): Prepared[] {
  if (Array.isArray(result)) return result;
  throw new Refusal(result.reason, result.message);
}

/** Decides where an event is prepared, so that none holds up the others: here if that is quick, or else in a worker. */
export class Preparer {
  readonly #prepare: Prepare;
  readonly #config: LiveConfig;
  #settings: Settings;
  #pools: Record<PoolName, Pool> | undefined;
  /** The small events that have come in this tick. */
  #batch: { jobs: Job[]; results: Promise<JobResult[] | undefined> } | undefined;
  readonly #signing = new SerialQueue();

  constructor(prepare: Prepare, config: LiveConfig, data: Omit<SettingsData, "config">) {
    this.#prepare = prepare;
    this.#config = config;
    this.#settings = settingsOf({ ...data, config: config.current });
  }

  get settings(): Settings {
    const config = this.#config.current;
    if (this.#settings.config !== config) {
      this.#settings = settingsOf({ ...this.#settings, config });
      this.close();
    }
    return this.#settings;
  }

  /** Don't read `job.payload` until this has resolved. */
  async run(job: Job, isRepeat?: Job["isRepeat"]): Promise<Prepared[]> {
    if (job.payload.length >= LIMITS.workerEventBytes) return this.#inWorker(job);
    const { jobs, results } = (this.#batch ??= this.#gather());
    const index = jobs.push(job) - 1;
    const batch = await results;
    if (batch) return eventsOf(batch[index]);
    const deadline = performance.now() + LIMITS.mainThreadMs + job.payload.length / LIMITS.mainThreadBytesPerMs;
    try {
      return this.#prepare({ ...job, isRepeat, deadline }, this.settings);
    } catch (error) {
      if (error instanceof TooSlow) return this.#inWorker(job);
      throw error;
    }
  }

  /** For a long series of large jobs that no agent waits for. One worker takes them all, since each more must warm up. */
  runInBackground(job: Job): Promise<Prepared[]> {
    return this.#inWorker(job, "background");
  }

  close(): void {
    for (const pool of Object.values(this.#pools ?? {})) pool.close();
    this.#pools = undefined;
  }

  #pool(name: PoolName): Pool {
    const { config, fingerprintKey, home } = this.settings;
    const options = {
      script: WORKER_SCRIPT,
      workerData: { config, fingerprintKey, home },
      idleMs: LIMITS.workerIdleMs,
    };
    this.#pools ??= {
      slow: new WorkerPool({ ...options, size: LIMITS.workers }),
      batches: new WorkerPool({ ...options, size: 1 }),
      background: new WorkerPool({ ...options, size: 1 }),
    };
    return this.#pools[name];
  }

  async #inWorker(job: Job, pool: PoolName = "slow"): Promise<Prepared[]> {
    // With the package's folder gone, holding the others up is better than losing the event.
    if (!existsSync(WORKER_SCRIPT)) return this.#prepare(job, this.settings);
    const { buffer, length } = job.payload;
    const isOwnMemory = length >= LIMITS.workerEventBytes && buffer instanceof ArrayBuffer;
    const { results, payload = job.payload } = await this.#pool(pool).run([job], isOwnMemory ? [buffer] : []);
    job.payload = payload;
    return eventsOf(JSON.parse(results)[0]);
  }

  /** Many small events at once go to a worker together, while it keeps up, so that the second core helps. */
  #gather(): { jobs: Job[]; results: Promise<JobResult[] | undefined> } {
    const jobs: Job[] = [];
    const results = Promise.resolve().then(async () => {
      this.#batch = undefined;
      // Nobody waits for a proxy's backlog, and the calls that it is forwarding need the other core.
      if (jobs.length < LIMITS.batchEvents || jobs[0]?.kind === "mcp") return undefined;
      const pool = this.#pool("batches");
      if (!pool.isWarm && pool.backlog === 0 && existsSync(WORKER_SCRIPT)) pool.run([]).catch(() => {});
      if (!pool.isWarm || pool.backlog >= LIMITS.batchesInWorker) return undefined;
      const answer = await pool.run(jobs);
      // Signing all of a worker's answers in one turn would hold up the commits, and leave the other core idle.
      return this.#signing.run(async (): Promise<JobResult[]> => JSON.parse(await nextTurn(answer.results)));
    });
    return { jobs, results };
  }
}
