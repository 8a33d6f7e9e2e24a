import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { Host } from "../../hosts/index.ts";
import type { LiveConfig } from "../config/live.ts";
import { eventsOf, type Job, type JobResult, resultOf } from "./job.ts";
import type { Prepared } from "./prepare.ts";
import { type Settings, type SettingsData, settingsOf } from "./settings.ts";
import { Thread } from "./thread.ts";

/** Decides where an event is prepared: a large one or a crowd of small ones in a worker, and any other right here. */
export class Preparer {
  readonly #config: LiveConfig;
  #settings: Settings;
  /** Two, so that one huge event leaves room for the merely large ones. */
  readonly #forLarge = [new Thread(), new Thread()] as const;
  readonly #forCrowds = new Thread();
  /** The small events that have come in this tick. */
  #gathering: { jobs: Job[]; results: Promise<JobResult[]> } | undefined;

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
  prepare(host: Host, payload: Uint8Array): Promise<Prepared[]> {
    if (payload.length >= LIMITS.workerEventBytes) return this.#prepareLarge({ host, payload });
    const { jobs, results } = (this.#gathering ??= this.#gather());
    const index = jobs.push({ host, payload }) - 1;
    return results.then((all) => eventsOf(all[index]));
  }

  close(): void {
    for (const thread of [...this.#forLarge, this.#forCrowds]) thread.retire();
  }

  async #prepareLarge(job: Job): Promise<Prepared[]> {
    const [first, second] = this.#forLarge;
    const thread = second.backlog < first.backlog ? second : first;
    const [result] = await thread.run([job], this.settings);
    return eventsOf(result);
  }

  #gather(): { jobs: Job[]; results: Promise<JobResult[]> } {
    const jobs: Job[] = [];
    const results = Promise.resolve().then(() => {
      this.#gathering = undefined;
      const { settings } = this;
      // Nobody waits for a proxy's backlog, and the calls that it is forwarding need the other core.
      const isCrowd =
        jobs[0]?.host !== "mcp" && jobs.length >= LIMITS.crowdEvents && this.#forCrowds.backlog < LIMITS.crowdsInWorker;
      return isCrowd && this.#forCrowds.warmUp(settings)
        ? this.#forCrowds.run(jobs, settings)
        : jobs.map((job) => resultOf(job, settings));
    });
    return { jobs, results };
  }
}
