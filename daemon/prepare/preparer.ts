import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { LiveConfig } from "../config/live.ts";
import { Refusal } from "../errors.ts";
import type { Host } from "../hosts/index.ts";
import { type Prepared, preparePayload } from "./prepare.ts";
import { type Settings, type SettingsData, settingsOf } from "./settings.ts";
import type { Job, JobResult } from "./worker.ts";

/** Two, so that one huge event leaves room for the merely large ones. */
const WORKERS = 2;

interface Idle {
  worker: Worker;
  settings: Settings;
  timer: NodeJS.Timeout;
}

/** Prepares a small event at once, and a large one in a worker. Workers start on demand and end when idle. */
export class Preparer {
  readonly #config: LiveConfig;
  #settings: Settings;
  readonly #idle = new Set<Idle>();
  readonly #waiting: (() => void)[] = [];
  #busy = 0;

  constructor(config: LiveConfig, data: Omit<SettingsData, "config">) {
    this.#config = config;
    this.#settings = settingsOf({ ...data, config: config.current });
  }

  get settings(): Settings {
    const config = this.#config.current;
    if (this.#settings.config !== config) this.#settings = settingsOf({ ...this.#settings, config });
    return this.#settings;
  }

  /** A large payload's memory is handed to the worker: the caller must not read it afterwards. */
  async prepare(host: Host, payload: Uint8Array): Promise<Prepared[]> {
    if (payload.length < LIMITS.workerEventBytes) return preparePayload(host, payload, this.settings);
    if (this.#busy === WORKERS) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    else this.#busy += 1;
    try {
      const result = await this.#run({ host, payload });
      if ("events" in result) return result.events;
      throw new Refusal(result.reason, result.message);
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#busy -= 1;
    }
  }

  close(): void {
    for (const idle of this.#idle) this.#retire(idle);
  }

  async #run(job: Job): Promise<JobResult> {
    const { settings } = this;
    const worker = this.#takeWorker(settings);
    const { buffer } = job.payload;
    worker.postMessage(job, buffer instanceof ArrayBuffer ? [buffer] : []);
    const [result]: JobResult[] = await once(worker, "message");
    const idle: Idle = { worker, settings, timer: setTimeout(() => this.#retire(idle), LIMITS.workerIdleMs) };
    this.#idle.add(idle);
    return result ?? { events: [] };
  }

  #takeWorker(settings: Settings): Worker {
    for (const idle of this.#idle) {
      if (idle.settings !== settings) {
        this.#retire(idle);
        continue;
      }
      clearTimeout(idle.timer);
      this.#idle.delete(idle);
      return idle.worker;
    }
    const { redactor: _redactor, fingerprint: _fingerprint, ...workerData } = settings;
    return new Worker(new URL("./worker.js", import.meta.url), { workerData });
  }

  #retire(idle: Idle): void {
    clearTimeout(idle.timer);
    this.#idle.delete(idle);
    void idle.worker.terminate();
  }
}
